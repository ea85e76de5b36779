// Package cache keeps chosen columns of tables as Parquet files, and answers reads from them.
package cache

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/config/datadir"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/sql"
)

const (
	indexFile   = "index"
	indexFormat = 1
)

// Why a copy cannot be made or kept.
var (
	ErrNotAllowed = errors.New("it may not be cached")
	ErrChanged    = errors.New("it changed while it was read")
)

// State says whether a copy is used. Only a valid one has a file.
type State string

// The states of a copy.
const (
	Valid   State = "valid"
	Changed State = "changed"
	Damaged State = "damaged"
)

// Copy describes the cached columns of one table.
type Copy struct {
	Table catalog.TableID `msgpack:"Table"`
	// Columns have their private names.
	Columns []string `msgpack:"Columns"`
	// Binary marks those of Columns whose cells are raw bytes.
	Binary []bool `msgpack:"Binary"`
	Rows   int64  `msgpack:"Rows"`
	Bytes  int64  `msgpack:"Bytes"`
	// ReadAt is when the read of the source began.
	ReadAt      time.Time           `msgpack:"ReadAt"`
	Author      string              `msgpack:"Author"`
	State       State               `msgpack:"State"`
	DataVersion profile.DataVersion `msgpack:"Edition"`
	File        string              `msgpack:"File"`
	Checksum    uint64              `msgpack:"Checksum"`
}

// VersionFunc gives a table's present data version. It returns ErrNotAllowed if one of the columns may not be kept.
type VersionFunc func(table catalog.TableID, columns []string) (profile.DataVersion, error)

// Store holds at most one copy of each table. It is safe for concurrent use.
type Store struct {
	dir       string
	versionOf VersionFunc
	log       *slog.Logger

	lock   sync.Mutex
	copies map[catalog.TableID]Copy
}

// Open opens the copies in dir, and deletes every file there that may not be kept.
func Open(dir string, versionOf VersionFunc, log *slog.Logger) (*Store, error) {
	s := &Store{dir: dir, versionOf: versionOf, log: cmp.Or(log, slog.New(slog.DiscardHandler)), copies: map[catalog.TableID]Copy{}}
	err := s.load()
	if errors.Is(err, datadir.ErrDamaged) {
		s.log.Warn("emptying the cache", "cause", err)
		err = s.save()
	}
	if err == nil {
		err = s.removeStrays()
	}
	if err != nil {
		return nil, fmt.Errorf("open the cache: %w", err)
	}
	if err := s.Prune(); err != nil {
		s.log.Warn("cannot review the cache", "cause", err) // a copy is reviewed again before each use
	}
	return s, nil
}

func (s *Store) path(file string) string { return filepath.Join(s.dir, file) }

func (s *Store) load() error {
	data, err := os.ReadFile(s.path(indexFile))
	if err != nil {
		return unlessAbsent(err)
	}
	if data, _, err = datadir.Unseal(data, indexFormat); err != nil {
		return err
	}
	var copies []Copy
	if err := msgpack.Unmarshal(data, &copies); err != nil {
		return fmt.Errorf("%w: %w", datadir.ErrDamaged, err)
	}
	for _, c := range copies {
		c.ReadAt = c.ReadAt.UTC()
		s.copies[c.Table] = c
	}
	return nil
}

func (s *Store) save() error {
	data, err := msgpack.Marshal(s.sorted())
	if err != nil {
		return err
	}
	return datadir.WriteFile(s.path(indexFile), datadir.Seal(indexFormat, data))
}

func (s *Store) sorted() []Copy {
	return slices.SortedFunc(maps.Values(s.copies), func(a, b Copy) int { return catalog.CompareTables(a.Table, b.Table) })
}

// removeStrays deletes what a crash or a damaged index left.
func (s *Store) removeStrays() error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return unlessAbsent(err)
	}
	kept := map[string]bool{indexFile: true}
	for _, c := range s.copies {
		kept[c.File] = true
	}
	for _, entry := range entries {
		if !kept[entry.Name()] {
			err = errors.Join(err, s.remove(entry.Name()))
		}
	}
	return err
}

func (s *Store) remove(file string) error {
	if file == "" {
		return nil
	}
	return unlessAbsent(os.Remove(s.path(file)))
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Add stores the rows of these columns. They replace the table's former copy, which stays if the read fails.
func (s *Store) Add(table catalog.TableID, columns []sql.Column, author string, rows func(source.Emit) error) (Copy, error) {
	c := Copy{Table: table, ReadAt: time.Now().UTC().Truncate(time.Second), Author: author, State: Valid}
	for _, column := range columns {
		c.Columns = append(c.Columns, column.Name)
	}
	var err error
	if c.DataVersion, err = s.versionOf(c.Table, c.Columns); err != nil {
		return Copy{}, err
	}
	if err := write(s.dir, &c, columns, rows); err != nil {
		return Copy{}, err
	}
	if err := s.install(c); err != nil {
		return Copy{}, err
	}
	return c, nil
}

// install looks at the table's version again, since a read can take hours.
func (s *Store) install(c Copy) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	version, err := s.versionOf(c.Table, c.Columns)
	if err == nil && version.ChangedSince(c.DataVersion) {
		err = ErrChanged
	}
	if err == nil {
		err = s.remove(s.copies[c.Table].File)
	}
	if err != nil {
		return errors.Join(err, s.remove(c.File))
	}
	s.copies[c.Table] = c
	return s.save()
}

// List returns the copies, by table.
func (s *Store) List() ([]Copy, error) {
	err := s.Prune()
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.sorted(), err
}

// Drop deletes a table's copy, and reports whether there was one.
func (s *Store) Drop(table catalog.TableID) (bool, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	c, found := s.copies[table]
	if !found {
		return false, nil
	}
	return true, s.forget(c)
}

// Prune deletes the copies that may no longer be kept, and the files of those whose table has changed.
func (s *Store) Prune() (err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, c := range s.copies {
		_, failure := s.review(c)
		err = errors.Join(err, failure)
	}
	return err
}

// review compares a copy with its table's version, and reports whether it can be used.
func (s *Store) review(c Copy) (usable bool, err error) {
	version, err := s.versionOf(c.Table, c.Columns)
	switch {
	case errors.Is(err, ErrNotAllowed):
		s.log.Info("deleting a cached copy", "table", c.Table, "cause", err)
		return false, s.forget(c)
	case err != nil || c.State != Valid:
		return false, err
	case version.ChangedSince(c.DataVersion):
		return false, s.invalidate(c, Changed)
	}
	return true, nil
}

func (s *Store) forget(c Copy) error {
	if err := s.remove(c.File); err != nil {
		return err
	}
	delete(s.copies, c.Table)
	return s.save()
}

// invalidate deletes a copy's rows, but keeps it listed so that its owner can see why.
func (s *Store) invalidate(c Copy, why State) error {
	s.log.Info("a cached copy is no longer used", "table", c.Table, "state", why)
	if err := s.remove(c.File); err != nil {
		return err
	}
	c.State, c.File, c.Bytes = why, "", 0
	s.copies[c.Table] = c
	return s.save()
}
