package agent

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"

	"aurum/agent/internal/blob"
	"aurum/config"
)

const secretBytes = 32

// NewSecret returns a new federation secret.
func NewSecret() string {
	secret := make([]byte, secretBytes)
	rand.Read(secret)
	return base64.RawURLEncoding.EncodeToString(secret)
}

// DefaultDataDir returns a folder in the user's cache that is the same whenever the sources are.
func DefaultDataDir(settings *config.Config) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("give --data-dir: %w", err)
	}
	var places []byte
	for _, source := range settings.Sources {
		places = fmt.Appendf(places, "%q%q", source.Path, source.URL)
	}
	return filepath.Join(cache, "aurum", blob.Sum(places).String()), nil
}
