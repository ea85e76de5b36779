package cache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"aurum/config/datadir"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/sql"
)

// Use is one statement's use of the cache.
type Use struct {
	store *Store

	lock     sync.Mutex
	read     []Copy
	warnings []string
}

// Use begins a statement.
func (s *Store) Use() *Use { return &Use{store: s} }

// Wrap returns the table with reads that go to its copy whenever that holds every column that they need.
func (u *Use) Wrap(table sql.Table) *sql.Table {
	wrapped := table
	wrapped.Read = func(ctx context.Context, selection source.Selection, emit source.Emit) error {
		c, file, err := u.store.open(table.ID, selection.Columns)
		if err == nil && file == nil {
			return table.Read(ctx, selection, emit)
		}
		emitted := false
		if err == nil {
			defer file.Close()
			// Filters are left to the reader, which tests them anyway.
			err = read(ctx, file, c, selection.Columns, func(batch *source.Batch) error {
				if !emitted {
					emitted = true
					u.noteRead(c)
				}
				return emit(batch)
			})
		}
		if err == nil {
			u.noteRead(c)
		}
		if fault, ours := errors.AsType[unreadableError](err); ours {
			damage := u.discard(c, fault)
			if emitted {
				return errors.New(damage)
			}
			if err = table.Read(ctx, selection, emit); err != nil {
				return fmt.Errorf("%s, and its source cannot be read: %w", damage, err)
			}
		}
		return err
	}
	return &wrapped
}

// open returns no file if no copy serves. An open file outlives a drop, so a read that has begun can end.
func (s *Store) open(table catalog.TableID, columns []string) (Copy, *os.File, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	c, found := s.copies[table]
	if !found || slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(c.Columns, name) }) {
		return c, nil, nil
	}
	if usable, err := s.review(c); !usable {
		if err != nil {
			s.log.Warn("passing over a cached copy", "table", table, "cause", err)
		}
		return c, nil, nil
	}
	file, err := os.OpenInRoot(s.dir, c.File) // unlike os.Open, it lets Windows delete the file meanwhile
	if errors.Is(err, os.ErrNotExist) {
		err = unreadableError{datadir.ErrDamaged}
	}
	return c, file, err
}

// discard gives up a damaged copy, and returns the words for that.
func (u *Use) discard(c Copy, cause error) string {
	s := u.store
	s.log.Warn("a cached copy is damaged", "table", c.Table, "cause", cause)
	s.lock.Lock()
	if s.copies[c.Table].File == c.File {
		if err := s.invalidate(c, Damaged); err != nil {
			s.log.Warn("cannot delete a damaged copy", "table", c.Table, "cause", err)
		}
	}
	s.lock.Unlock()
	damage := fmt.Sprintf("the cached copy of %s is damaged and no longer used", c.Table)
	u.lock.Lock()
	defer u.lock.Unlock()
	u.warnings = append(u.warnings, damage+"; aurumctl cache add makes a new one")
	return damage
}

func (u *Use) noteRead(c Copy) {
	u.lock.Lock()
	defer u.lock.Unlock()
	if !slices.ContainsFunc(u.read, func(other Copy) bool { return other.File == c.File }) {
		u.read = append(u.read, c)
	}
}

// Outcome lists the copies that were read, by table, and warns of those that could not be.
func (u *Use) Outcome() (read []Copy, warnings []string) {
	u.lock.Lock()
	defer u.lock.Unlock()
	byTable := func(a, b Copy) int { return catalog.CompareTables(a.Table, b.Table) }
	return slices.SortedStableFunc(slices.Values(u.read), byTable), slices.Clone(u.warnings)
}
