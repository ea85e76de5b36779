package datadir

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
)

// CopySuffix names the second copy of a file whose content is nowhere else.
const CopySuffix = ".copy"

// WriteTwice seals a payload, and stores it at path and in a copy.
func WriteTwice(path string, version uint16, payload []byte) error {
	sealed := Seal(version, payload)
	if err := WriteFile(path+CopySuffix, sealed); err != nil {
		return err
	}
	return WriteFile(path, sealed)
}

// ReadEither returns the payload that WriteTwice stored, from whichever file is whole, and mends the other.
func ReadEither(path string, newest uint16) ([]byte, error) {
	failure := fs.ErrNotExist
	for _, paths := range [...][2]string{{path, path + CopySuffix}, {path + CopySuffix, path}} {
		sealed, err := os.ReadFile(paths[0])
		var payload []byte
		if err == nil {
			payload, _, err = Unseal(sealed, newest)
		}
		switch {
		case err == nil:
			if other, _ := os.ReadFile(paths[1]); !bytes.Equal(other, sealed) {
				_ = WriteFile(paths[1], sealed) // the next read tries again
			}
			return payload, nil
		case errors.Is(err, ErrDamaged):
			failure = err
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return nil, failure
}
