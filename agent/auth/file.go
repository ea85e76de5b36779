package auth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"aurum/config/datadir"
)

// formatVersion 1 was a bare list of tokens, which kept no trace of a revocation, and had no limits.
const formatVersion = 2

// file is the content of the tokens file, and of a backup's section.
type file struct {
	// Tokens are in the order of their names.
	Tokens []entry `json:"tokens"`
	// Revoked gives, for a name, when its last revoked token was created. That token and all older ones of the name are void.
	Revoked map[string]time.Time `json:"revoked"`
	// LegacyAsOf is the time of the newest list in format 1 that this file has seen. Only that list's tokens are still valid.
	LegacyAsOf time.Time `json:"legacy_as_of,omitzero"`
}

// entry is a stored token.
type entry struct {
	Token
	Hash []byte `json:"sha256"`
	// Legacy marks a token that came from a list in format 1.
	Legacy bool `json:"legacy,omitempty"`
}

func (f *file) find(name string) (at int, found bool) {
	return slices.BinarySearchFunc(f.Tokens, name, func(e entry, name string) int { return strings.Compare(e.Name, name) })
}

func (f *file) isRevoked(token entry) bool {
	created, revoked := f.Revoked[token.Name]
	return revoked && !token.Created.After(created)
}

func (f *file) encode() ([]byte, error) {
	payload, err := json.Marshal(f)
	return datadir.Seal(formatVersion, payload), err
}

// decode reads any format. AsOf is when the data was last known to be up to date.
func decode(data []byte, asOf time.Time) (*file, error) {
	payload, version, err := datadir.Unseal(data, formatVersion)
	if err != nil {
		return nil, err
	}
	f := &file{}
	if version == 1 {
		f.LegacyAsOf = asOf.UTC()
		err = json.Unmarshal(payload, &f.Tokens)
		for i := range f.Tokens {
			f.Tokens[i].Legacy = true
		}
	} else {
		// A field that this version does not know may limit a token, so it is never dropped.
		decoder := json.NewDecoder(bytes.NewReader(payload))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(f)
	}
	if f.Revoked == nil {
		f.Revoked = map[string]time.Time{}
	}
	return f, err
}

func (s *Store) read() (*file, error) {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return &file{Revoked: map[string]time.Time{}}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the tokens: %w", err)
	}
	f, err := decode(data, time.Now())
	if err != nil {
		return nil, fmt.Errorf("%s: %w; restore the file, or delete it and create the tokens again", s.path, err)
	}
	return f, nil
}

// change rewrites the file under a lock, so that a creation in one process cannot undo a revocation in another.
func (s *Store) change(edit func(*file) error) (err error) {
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock the tokens: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	f, err := s.read()
	if err != nil {
		return err
	}
	if err := edit(f); err != nil {
		return err
	}
	data, err := f.encode()
	if err != nil {
		return err
	}
	return datadir.WriteFile(s.path, data)
}
