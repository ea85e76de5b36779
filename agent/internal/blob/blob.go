// Package blob stores immutable content under its digest, one file each, so that deleting one really removes it.
package blob

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"aurum/config/datadir"
)

// Digest names content. The zero digest names nothing.
type Digest [16]byte

// Sum returns the digest of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(sum[:len(Digest{})])
}

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// IsZero reports whether the digest names nothing.
func (d Digest) IsZero() bool { return d == Digest{} }

// ErrMissing means that the store lacks a blob, or found it damaged.
var ErrMissing = errors.New("not stored here")

// Store is a folder of blobs. They can all be made or fetched again, so writes are not synced.
type Store struct {
	dir      string
	sweeping sync.RWMutex
}

// NewStore returns the store in dir.
func NewStore(dir string) *Store { return &Store{dir: dir} }

func (s *Store) path(d Digest) string {
	name := d.String()
	return filepath.Join(s.dir, name[:1], name)
}

// Put stores data, unless it is there already.
func (s *Store) Put(data []byte) (Digest, error) {
	d := Sum(data)
	if _, err := s.Get(d); err == nil {
		return d, nil
	}
	return d, datadir.WriteDerived(s.path(d), data)
}

// Has reports whether a blob is stored, without checking its content.
func (s *Store) Has(d Digest) bool {
	_, err := os.Stat(s.path(d))
	return err == nil
}

// Get returns a blob. A damaged one is removed, and reported as missing.
func (s *Store) Get(d Digest) ([]byte, error) {
	data, err := os.ReadFile(s.path(d))
	if err == nil && Sum(data) != d {
		if err = os.Remove(s.path(d)); err == nil {
			err = fs.ErrNotExist
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("blob %s: %w", d, ErrMissing)
	}
	return data, err
}

// Hold keeps Sweep away until release is called, for blobs that nothing refers to yet.
func (s *Store) Hold() (release func()) {
	s.sweeping.RLock()
	return s.sweeping.RUnlock
}

// Sweep removes the blobs that are not in use. It does nothing, and returns false, while the store is held.
func (s *Store) Sweep(inUse func() (map[Digest]bool, error)) (bool, error) {
	if !s.sweeping.TryLock() {
		return false, nil
	}
	defer s.sweeping.Unlock()
	keep, err := inUse()
	if err != nil {
		return false, err
	}
	err = filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if name, _ := hex.DecodeString(entry.Name()); len(name) == len(Digest{}) && keep[Digest(name)] {
			return nil
		}
		return os.Remove(path)
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return err == nil, err
}
