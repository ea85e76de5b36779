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

	mu sync.Mutex
	// known holds the blobs that were seen in the folder, which spares looking there for each at every change.
	known  map[Digest]bool
	walked bool // known lacks none
}

func (s *Store) note(d Digest, stored bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stored {
		s.known[d] = true
	} else {
		delete(s.known, d)
	}
	return stored
}

// NewStore returns the store in dir.
func NewStore(dir string) *Store { return &Store{dir: dir, known: map[Digest]bool{}} }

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
	err := datadir.WriteDerived(s.path(d), data)
	s.note(d, err == nil)
	return d, err
}

// Has reports whether a blob is stored. That one is damaged or was deleted shows only after a Get.
func (s *Store) Has(d Digest) bool {
	s.mu.Lock()
	known := s.known[d]
	s.mu.Unlock()
	if known {
		return true
	}
	_, err := os.Stat(s.path(d))
	return err == nil && s.note(d, true)
}

// Get returns a blob. A damaged one is removed, and reported as missing.
func (s *Store) Get(d Digest) ([]byte, error) {
	data, err := os.ReadFile(s.path(d))
	if err == nil && Sum(data) != d {
		if err = os.Remove(s.path(d)); err == nil {
			err = fs.ErrNotExist
		}
	}
	if !s.note(d, !errors.Is(err, fs.ErrNotExist)) {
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
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.walked {
		if err := s.walk(); err != nil {
			return false, err
		}
	}
	for d := range s.known {
		if keep[d] {
			continue
		}
		if err := os.Remove(s.path(d)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		delete(s.known, d)
	}
	return true, nil
}

// walk learns the blobs that an earlier process left, and removes all other files.
func (s *Store) walk() error {
	err := filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if name, _ := hex.DecodeString(entry.Name()); len(name) == len(Digest{}) && path == s.path(Digest(name)) {
			s.known[Digest(name)] = true
			return nil
		}
		return os.Remove(path)
	})
	if s.walked = err == nil; errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
