package auth

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"

	"aurum/config/datadir"
)

const formatVersion = 1

// entry is a stored token. The file lists them in the order of their names.
type entry struct {
	Token
	Hash []byte `json:"sha256"`
}

func (s *Store) read() ([]entry, error) {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the tokens: %w", err)
	}
	var entries []entry
	payload, _, err := datadir.Unseal(data, formatVersion)
	if err == nil {
		err = json.Unmarshal(payload, &entries)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; restore the file, or delete it and create the tokens again", s.path, err)
	}
	return entries, nil
}

// change rewrites the file under a lock, lest a creation in one process undo a revocation in another.
func (s *Store) change(edit func([]entry) ([]entry, error)) (err error) {
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock the tokens: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	entries, err := s.read()
	if err != nil {
		return err
	}
	if entries, err = edit(entries); err != nil {
		return err
	}
	payload, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	return datadir.WriteFile(s.path, datadir.Seal(formatVersion, payload))
}
