// Package profile reads a site's sources, and keeps their signatures and the private value index on disk.
package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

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

// Store holds the profiles of one site, each in a file with its table's hashes. It is safe for concurrent use,
// and serves reads during a refresh.
type Store struct {
	Refresher *Refresher
	Index     *Index
	Tuples    TupleStore

	dir     string
	options Options
	alive   context.Context // ends with ErrClosed
	close   func()

	lock       sync.RWMutex
	tables     map[tableName]tableState
	order      atomic.Pointer[[]tableName] // the tables' names, sorted; nil after one has come or gone
	generation uint64                      // rises whenever a table's file comes or goes
}

// Open opens or makes the store in dir, which no other process may use.
// Files that are old, damaged or of another key are removed. A newer format fails with datadir.ErrNewer.
func Open(dir string, options Options) (*Store, error) {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	alive, end := context.WithCancelCause(context.Background())
	s := &Store{dir: dir, options: options, alive: alive, tables: map[tableName]tableState{}, generation: 1}
	s.Refresher = &Refresher{store: s, busy: make(semaphore, 1)}
	s.Index = &Index{store: s, busy: make(semaphore, 1), inverted: valueindex.NewInverted(dir, options.Key)}
	s.Tuples = TupleStore{s}
	s.close = sync.OnceFunc(func() {
		end(ErrClosed)
		s.Refresher.busy <- struct{}{}
		s.Index.busy <- struct{}{}
	})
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
			err = s.Index.inverted.Adopt(s.path(name))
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
	s.close()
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
	if t, known := s.state(tableName{source, table}); known {
		return t.entry(), true
	}
	return Entry{}, false
}

func (s *Store) state(name tableName) (tableState, bool) {
	s.lock.RLock()
	defer s.lock.RUnlock()
	t, known := s.tables[name]
	return t, known
}

func (s *Store) sortedTables() []tableState {
	s.lock.RLock()
	defer s.lock.RUnlock()
	order := s.order.Load()
	if order == nil {
		order = new(slices.SortedFunc(maps.Keys(s.tables), compareNames))
		s.order.Store(order)
	}
	tables := make([]tableState, len(*order))
	for i, name := range *order {
		tables[i] = s.tables[name]
	}
	return tables
}

// Profile reads a table's signature from disk. The caller owns the result.
func (s *Store) Profile(source, table string) (*catalog.Table, error) {
	_, profile, err := s.decode(tableName{source, table})
	return profile, err
}

// decode returns a table's record and the profile of the same version.
func (s *Store) decode(name tableName) (stored *record, profile *catalog.Table, err error) {
	err = s.withFile(name, func(r *record, f *valueindex.File) error {
		var h struct {
			Profile []byte `msgpack:"Profile"`
		}
		if err := f.Header(s.options.Key, &h); err != nil {
			return err
		}
		stored = r
		return msgpack.Unmarshal(h.Profile, &profile)
	})
	if err != nil {
		return nil, nil, err
	}
	profile.ID, profile.Untraced = s.tableID(name), !stored.Traced
	return stored, profile, nil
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
	if !known || next == nil {
		s.order.Store(nil)
	}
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

// Figures returns the exact figures of a table's columns, by name.
func (s *Store) Figures(source, table string) (byName map[string]catalog.Figures, err error) {
	err = s.withFile(tableName{source, table}, func(r *record, f *valueindex.File) error {
		var h header
		if err := f.Header(s.options.Key, &h); err != nil || h.Figures == nil {
			return err
		}
		var figures []catalog.Figures
		err := msgpack.Unmarshal(h.Figures, &figures)
		byName = make(map[string]catalog.Figures, len(figures))
		for i := range figures {
			byName[r.Columns[i].Name] = figures[i]
		}
		return err
	})
	return byName, err
}
