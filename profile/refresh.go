package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/source"
)

const (
	// memoryBudget bounds the hashes and caches of all tables being read. What does not fit goes to disk.
	memoryBudget = 192 << 20
	// maxTablesAtOnce bounds the open files and database connections of a refresh.
	maxTablesAtOnce = 16
)

// refresh is one run of Refresher.Refresh.
type refresh struct {
	store    *Store
	progress *progress
	options  RefreshOptions
	budget   *hashset.Budget
	helpers  helpers

	lock    sync.Mutex
	jobs    []job
	changes []Change
	Outcome
}

// job is one listed table.
type job struct {
	name     tableName
	source   source.Source
	table    source.Table
	settings uint64
	reading  config.Reading
	// keepsCells says that the source has SQL, and so may have its commonest values stored.
	keepsCells bool
	formless   bool
	known      tableState // without a record if the table is new
	// further holds, by name, the known tables that its last read came upon. Includes says which are wanted.
	further  map[string]tableState
	includes func(table string) bool
}

func (r *refresh) skips(source string) bool {
	return r.options.Skip != nil && r.options.Skip(source)
}

func (r *refresh) runJobs(ctx context.Context) error {
	// The largest go first, so that none is left to finish alone.
	slices.SortFunc(r.jobs, func(a, b job) int {
		return cmp.Or(cmp.Compare(b.table.Bytes, a.table.Bytes), compareNames(a.name, b.name))
	})
	r.progress.total.Store(int64(len(r.jobs)))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0)+1, maxTablesAtOnce))
	for _, j := range r.jobs {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			defer r.progress.done.Add(1)
			if err := r.runJob(running, j); err != nil {
				return err
			}
			return r.runFurther(running, j)
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (r *refresh) runJob(ctx context.Context, j job) error {
	keep, sampled := r.unchanged(ctx, j)
	if keep {
		r.store.update(j.known.record, func(t *tableState) { t.stale, t.verified = false, true })
		r.report(j.name, Change{Rows: j.known.Rows, RowsSampled: sampled})
		return nil
	}
	next, err := r.read(ctx, j)
	var failure sourceError
	switch {
	case err == nil:
		r.store.replace(j.name, next)
		r.report(j.name, Change{Changed: j.known.record == nil || j.known.Revision != next.Revision, Rows: next.Rows, RowsSampled: sampled})
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &failure):
		r.fail(j.name, failure.error)
		if j.known.record != nil {
			r.store.update(j.known.record, func(t *tableState) { t.unread = true })
			r.keepStale(j.known)
		}
	default:
		return fmt.Errorf("store the profile of %s: %w", r.store.tableID(j.name), err)
	}
	return nil
}

// runFurther settles the tables that lie beside a job's own, in the same file or sheet.
func (r *refresh) runFurther(ctx context.Context, j job) error {
	own, _ := r.store.state(j.name)
	if own.record == nil || own.unread {
		for _, t := range j.further {
			r.keepStale(t)
		}
		return nil
	}
	for _, label := range own.Further {
		next := j
		next.table = j.table.Further(label)
		if next.name.Table, next.known = next.table.Name, j.further[next.table.Name]; !j.includes(next.table.Name) {
			continue
		}
		delete(j.further, next.table.Name)
		if err := r.runJob(ctx, next); err != nil {
			return err
		}
	}
	for _, t := range j.further {
		r.drop(t)
	}
	return nil
}

func (r *refresh) keepStale(t tableState) {
	r.store.update(t.record, func(t *tableState) { t.stale = true })
	r.report(t.Name, Change{Rows: t.Rows})
}

func (r *refresh) report(name tableName, change Change) {
	change.Source, change.Table = name.Source, name.Table
	r.lock.Lock()
	defer r.lock.Unlock()
	r.changes = append(r.changes, change)
}

// deferSource notes a source that waits for its hours.
func (r *refresh) deferSource(source string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.Deferred = append(r.Deferred, source)
}

func (r *refresh) fail(name tableName, cause error) {
	if errors.Is(cause, source.ErrOffHours) {
		r.deferSource(name.Source)
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.Failures = append(r.Failures, catalog.Problem{TableID: r.store.tableID(name), Message: cause.Error()})
}
