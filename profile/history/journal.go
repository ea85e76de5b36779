// Package history remembers how a site's tables change, and recognises renamed tables and columns by their content.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"

	"aurum/config/datadir"
	"aurum/profile/catalog"
)

const (
	// MaxEvents is how many events a table keeps. The oldest go first.
	MaxEvents = 200
	// MaxChanges is the most that a site lists in one answer.
	MaxChanges = 10_000
	// maxPending bounds a table's renames that wait for the log.
	maxPending = 10_000

	format = 1
	suffix = ".history"
)

// Name names a table within the site.
type Name struct {
	Source string `msgpack:"Source"`
	Table  string `msgpack:"Table"`
}

func compareNames(a, b Name) int {
	return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Table, b.Table))
}

// tableHistory is the file of one table.
type tableHistory struct {
	Name     Name   `msgpack:"Name"`
	Revision uint64 `msgpack:"Revision"`
	// Gone is when the table vanished, or zero.
	Gone int64 `msgpack:"Gone"`
	// Last is nil if the history was imported, and the table has not been read since.
	Last    *catalog.Table         `msgpack:"Last"`
	Events  []catalog.PrivateEvent `msgpack:"Events"`
	Pending []catalog.PrivateEvent `msgpack:"Pending"`
	// Joins are those that led from the table when it was last looked at. Their events lie apart, so that they push out no other.
	Joins      []Join                 `msgpack:"Joins,omitempty"`
	JoinEvents []catalog.PrivateEvent `msgpack:"JoinEvents,omitempty"`
	Rules      []KeptRule             `msgpack:"Rules,omitempty"`
}

// summary is what stays in memory of a history.
type summary struct {
	revision uint64
	gone     int64
	// first and last are the times of its events.
	first, last int64
	joins       []Join
	rules       []KeptRule
}

// Journal is the history of a site's tables, in one file for each. It is safe for concurrent use.
type Journal struct {
	dir    string
	logger *slog.Logger

	lock      sync.Mutex
	summaries sync.Mutex // for the goroutines of an Observe, which holds lock
	tables    map[Name]summary
	pending   map[Name][]catalog.PrivateEvent
	ruled     map[Name]bool
	latest    int64
	// The tables last changed at changed. Joins were first looked at by joinsSince, and last at settled.
	changed, joinsSince, settled int64
}

// Open opens or makes the journal in dir. A damaged file is logged, and its table starts afresh.
// A newer format fails with datadir.ErrNewer.
func Open(dir string, logger *slog.Logger) (*Journal, error) {
	j := &Journal{dir: dir, logger: logger, tables: map[Name]summary{}, ruled: map[Name]bool{}, pending: map[Name][]catalog.PrivateEvent{}}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) != suffix {
			continue
		}
		p, err := j.readFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, fmt.Errorf("open the history %s: %w", file.Name(), err)
		}
		if p.Name != (Name{}) {
			j.summarise(p)
		}
	}
	return j, nil
}

func (j *Journal) path(name Name) string {
	return filepath.Join(j.dir, fmt.Sprintf("%x%s", xxh3.HashString128(name.Source+"\x00"+name.Table).Bytes(), suffix))
}

// readFile returns an empty history for a file that is missing or damaged.
func (j *Journal) readFile(path string) (*tableHistory, error) {
	p := new(tableHistory)
	sealed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	payload, _, err := datadir.Unseal(sealed, format)
	if errors.Is(err, datadir.ErrNewer) {
		return nil, err
	}
	if err != nil || msgpack.Unmarshal(payload, p) != nil {
		j.logger.Warn("a table's history is damaged, and starts afresh", "file", filepath.Base(path))
		return new(tableHistory), nil
	}
	return p, nil
}

func (j *Journal) read(name Name) (*tableHistory, error) {
	p, err := j.readFile(j.path(name))
	if err == nil {
		p.Name = name
	}
	return p, err
}

func (j *Journal) write(p *tableHistory) error {
	p.Events, p.Pending = p.Events[max(0, len(p.Events)-MaxEvents):], p.Pending[max(0, len(p.Pending)-maxPending):]
	p.JoinEvents = p.JoinEvents[max(0, len(p.JoinEvents)-MaxEvents):]
	payload, err := msgpack.Marshal(p)
	if err != nil {
		return err
	}
	store := datadir.WriteFile
	if len(p.Events) <= 1 && len(p.Rules) == 0 {
		// A first reading holds no change yet, and a lake has thousands of them.
		store = datadir.WriteDerived
	}
	if err := store(j.path(p.Name), datadir.Seal(format, payload)); err != nil {
		return err
	}
	j.summarise(p)
	return nil
}

func (j *Journal) summarise(p *tableHistory) {
	j.summaries.Lock()
	defer j.summaries.Unlock()
	known := summary{revision: p.Revision, gone: p.Gone, joins: p.Joins, rules: p.keptRules()}
	if delete(j.ruled, p.Name); len(known.rules) > 0 && p.Gone == 0 {
		j.ruled[p.Name] = true
	}
	if events := p.allEvents(); len(events) > 0 {
		known.first, known.last = events[0].Time, events[len(events)-1].Time
	}
	j.tables[p.Name], j.latest = known, max(j.latest, known.last)
	delete(j.pending, p.Name)
	if len(p.Pending) > 0 {
		j.pending[p.Name] = p.Pending
		j.latest = max(j.latest, p.Pending[len(p.Pending)-1].Time)
	}
}

func (j *Journal) remove(name Name) error {
	if err := os.Remove(j.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	j.summaries.Lock()
	defer j.summaries.Unlock()
	delete(j.tables, name)
	delete(j.ruled, name)
	delete(j.pending, name)
	return nil
}

// Pending lists the renames that are not settled yet, in the order in which they must be applied.
func (j *Journal) Pending() (renames []catalog.PrivateEvent) {
	j.lock.Lock()
	defer j.lock.Unlock()
	for _, name := range sortedNames(j.pending) {
		renames = append(renames, j.pending[name]...)
	}
	slices.SortStableFunc(renames, func(a, b catalog.PrivateEvent) int { return cmp.Compare(a.Time, b.Time) })
	return renames
}

// Settle forgets the pending renames up to a time.
func (j *Journal) Settle(until int64) error {
	j.lock.Lock()
	defer j.lock.Unlock()
	for _, name := range sortedNames(j.pending) {
		p, err := j.read(name)
		if err != nil {
			return err
		}
		p.Pending = slices.DeleteFunc(p.Pending, func(e catalog.PrivateEvent) bool { return e.Time <= until })
		if err := j.write(p); err != nil {
			return err
		}
	}
	return nil
}
