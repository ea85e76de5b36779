package cluster

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"aurum/config/datadir"
)

const keyFormat = 1

// KeySeed returns the seed of the site's own key from its file, which it makes if there is none.
func KeySeed(path string, logger *slog.Logger) (string, error) {
	seed, err := datadir.ReadEither(path, keyFormat)
	switch {
	case err == nil:
		return string(seed), nil
	case errors.Is(err, datadir.ErrDamaged):
		logger.Warn("this site's key and its copy are damaged, so it takes a new one, which another member must approve", "file", path)
	case !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: %w", path, err)
	}
	fresh := rand.Text() + rand.Text()
	return fresh, datadir.WriteTwice(path, keyFormat, []byte(fresh))
}
