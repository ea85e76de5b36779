package ctl

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"aurum/config/datadir"
)

// sessionFile is named after an agent's address, so that a session's secret is sent to no other.
func sessionFile(address string) (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "aurum", "sessions", url.QueryEscape(address)), err
}

// keptSession returns the secret of this user's session at an address, or the empty text.
func keptSession(address string) string {
	path, err := sessionFile(address)
	if err != nil {
		return ""
	}
	secret, _ := os.ReadFile(path) // without it the agent says how to sign in
	return string(secret)
}

// keepSession writes a file that only this user can read.
func keepSession(address, secret string) error {
	path, err := sessionFile(address)
	if err == nil {
		err = datadir.WriteFile(path, []byte(secret))
	}
	if err != nil {
		return fmt.Errorf("cannot keep the session: %w", err)
	}
	return nil
}

func forgetSession(address string) error {
	path, err := sessionFile(address)
	if err != nil {
		return err
	}
	return os.Remove(path)
}
