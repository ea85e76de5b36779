package datadir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestEitherCopyMendsTheOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if _, err := ReadEither(path, 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with neither: %v", err)
	}
	must(t, WriteTwice(path, 1, []byte("kept")))
	for _, lost := range []string{path, path + CopySuffix, path} {
		must(t, os.Truncate(lost, 18))
		if payload, err := ReadEither(path, 1); string(payload) != "kept" {
			t.Errorf("without %s: %q, %v", lost, payload, err)
		}
	}
	must(t, errors.Join(os.Truncate(path, 18), os.Remove(path+CopySuffix)))
	if _, err := ReadEither(path, 1); !errors.Is(err, ErrDamaged) {
		t.Errorf("with both lost: %v", err)
	}
}
