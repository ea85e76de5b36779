// Package profile reads a site's sources, and keeps their signatures and the private value index on disk.
package profile

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/profile/catalog"
	"aurum/profile/internal/valueindex"
	"aurum/profile/values"
)

// Errors of a store.
var (
	ErrUnknown = errors.New("no such table or column")
	ErrClosed  = errors.New("the profile store is closed")
)

// Options configures a store.
type Options struct {
	Site   string
	Key    values.Key
	Logger *slog.Logger // nil discards
}

// Entry is one table that a store knows.
type Entry struct {
	Source, Table string
	// Revision is a hash of the profile's content.
	Revision uint64
	// Version is the source's evidence of change at the last full read.
	Version string
	// Stale marks a table that the last refresh could not list or read.
	Stale bool
}

// Store holds the profiles of one site. It is safe for concurrent use, and serves reads during a refresh.
type Store struct {
	dir     string
	options Options

	closed   chan struct{}
	close    sync.Once
	refresh  semaphore
	progress progress

	lock       sync.RWMutex
	tables     map[tableName]tableState
	failures   []catalog.Problem // of the last refresh
	others     []catalog.TableID
	deferred   []string
	generation uint64 // rises whenever a table's file comes or goes

	indexing semaphore // guards the fields below
	inverted *valueindex.Inverted
	indexed  uint64 // the generation that inverted covers
	owners   map[string]*record
}

// Open opens or makes the store in dir, which no other process may use.
// Files that are old, damaged or of another key are removed. A newer format fails with datadir.ErrNewer.
func Open(dir string, options Options) (*Store, error) {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	s := &Store{
		dir: dir, options: options, closed: make(chan struct{}), refresh: make(semaphore, 1), indexing: make(semaphore, 1),
		tables: map[tableName]tableState{}, generation: 1, inverted: valueindex.NewInverted(dir, options.Key),
	}
	if err := s.load(); err != nil {
		return nil, fmt.Errorf("open the profiles: %w", err)
	}
	return s, nil
}

// load removes nothing before it has seen that no file is of a newer version.
func (s *Store) load() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	var leftovers []string
	for _, entry := range entries {
		var leftover string
		var err error
		switch name := entry.Name(); filepath.Ext(name) {
		case valueindex.TempSuffix:
			leftover = name
		case valueindex.SegmentSuffix:
			err = s.inverted.Adopt(s.path(name))
		case tableSuffix:
			leftover, err = s.loadTable(name)
		}
		if unusable(err) {
			s.options.Logger.Warn("dropping a stored profile, which will be made again", "cause", err)
			leftover = entry.Name()
		} else if err != nil {
			return err
		}
		if leftover != "" {
			leftovers = append(leftovers, leftover)
		}
	}
	for _, name := range leftovers {
		s.remove(name)
	}
	return nil
}

// loadTable returns the older file if the table has two.
func (s *Store) loadTable(file string) (superseded string, err error) {
	h := header{Record: &record{file: file}}
	if err := valueindex.ReadHeader(s.path(file), s.options.Key, &h); err != nil {
		return "", err
	}
	if other, ok := s.tables[h.Record.Name]; ok {
		if other.Sequence > h.Record.Sequence {
			return file, nil
		}
		superseded = other.file
	}
	s.tables[h.Record.Name] = tableState{record: h.Record}
	return superseded, nil
}

func (s *Store) path(file string) string { return filepath.Join(s.dir, file) }

func (s *Store) remove(file string) {
	if err := os.Remove(s.path(file)); err != nil && !errors.Is(err, os.ErrNotExist) {
		s.options.Logger.Warn("cannot remove an old profile", "cause", err)
	}
}

// Close stops a running refresh or indexing, and waits until nothing more is written.
func (s *Store) Close() error {
	s.close.Do(func() {
		close(s.closed)
		s.refresh <- struct{}{}
		s.indexing <- struct{}{}
	})
	return nil
}

// Entries lists the tables, by source and name.
func (s *Store) Entries() []Entry {
	tables := s.sortedTables()
	entries := make([]Entry, len(tables))
	for i, t := range tables {
		entries[i] = t.entry()
	}
	return entries
}

// Entry returns one table's entry, if the store knows it.
func (s *Store) Entry(source, table string) (Entry, bool) {
	s.lock.RLock()
	defer s.lock.RUnlock()
	t, known := s.tables[tableName{source, table}]
	if !known {
		return Entry{}, false
	}
	return t.entry(), true
}

func (s *Store) sortedTables() []tableState {
	s.lock.RLock()
	tables := make([]tableState, 0, len(s.tables))
	for _, t := range s.tables {
		tables = append(tables, t)
	}
	s.lock.RUnlock()
	slices.SortFunc(tables, func(a, b tableState) int { return compareNames(a.Name, b.Name) })
	return tables
}

// Profile reads a table's signature from disk. The caller owns the result.
func (s *Store) Profile(source, table string) (*catalog.Table, error) {
	name := tableName{source, table}
	profile := new(catalog.Table)
	err := s.withFile(name, func(r *record, f *valueindex.File) error {
		profile.Untraced = !r.Traced
		var h struct{ Profile []byte }
		if err := f.Header(s.options.Key, &h); err != nil {
			return err
		}
		return msgpack.Unmarshal(h.Profile, profile)
	})
	if err != nil {
		return nil, err
	}
	profile.ID = s.tableID(name)
	return profile, nil
}

// Problems lists the failures of the last refresh and the doubts about tables, by source and table.
func (s *Store) Problems() []catalog.Problem {
	s.lock.RLock()
	problems := slices.Clone(s.failures)
	for name, t := range s.tables {
		for _, warning := range t.Warnings {
			problems = append(problems, catalog.Problem{TableID: s.tableID(name), Message: warning})
		}
		if t.damaged {
			problems = append(problems, catalog.Problem{TableID: s.tableID(name), Message: "its stored profile is damaged; a refresh reads it again"})
		}
	}
	s.lock.RUnlock()
	slices.SortFunc(problems, func(a, b catalog.Problem) int {
		return cmp.Or(catalog.CompareTables(a.TableID, b.TableID), cmp.Compare(a.Message, b.Message))
	})
	return problems
}

// Failures lists what the last refresh could not list or read, by source and table.
func (s *Store) Failures() []catalog.Problem {
	s.lock.RLock()
	defer s.lock.RUnlock()
	return mergeProblems(s.failures, nil)
}

// OtherFiles lists the files that the last refresh found to be of no kind that can be read.
func (s *Store) OtherFiles() []catalog.TableID {
	s.lock.RLock()
	defer s.lock.RUnlock()
	return slices.Clone(s.others)
}

// Deferred names the sources that the last refresh left unread because of their hours.
func (s *Store) Deferred() []string {
	s.lock.RLock()
	defer s.lock.RUnlock()
	return s.deferred
}

// withFile opens the current version of a table for use, which a refresh does not disturb, and notes any damage.
func (s *Store) withFile(name tableName, use func(*record, *valueindex.File) error) error {
	s.lock.RLock()
	t, known := s.tables[name]
	if !known {
		s.lock.RUnlock()
		return fmt.Errorf("%s: %w", s.tableID(name), ErrUnknown)
	}
	f, err := valueindex.Open(s.path(t.file))
	s.lock.RUnlock()
	if err == nil {
		defer f.Close()
		err = use(t.record, f)
	}
	if unusable(err) {
		s.update(t.record, func(t *tableState) { t.damaged = true })
		return fmt.Errorf("the profile of %s needs a refresh: %w", s.tableID(name), err)
	}
	return err
}

// update changes the marks of a table, unless that version is gone.
func (s *Store) update(r *record, change func(*tableState)) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if t := s.tables[r.Name]; t.record == r {
		change(&t)
		s.tables[r.Name] = t
	}
}

// replace makes next the table's version, or drops the table if next is nil.
func (s *Store) replace(name tableName, next *record) {
	s.lock.Lock()
	old, known := s.tables[name]
	if next == nil {
		delete(s.tables, name)
	} else {
		s.tables[name] = tableState{record: next, verified: true}
	}
	s.generation++
	s.lock.Unlock()
	if known {
		s.remove(old.file)
	}
}
