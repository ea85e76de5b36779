package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/shapes"
	"aurum/profile/source"
)

const (
	// memoryBudget bounds the hashes and caches of all tables being read. What does not fit goes to disk.
	memoryBudget = 96 << 20
	// maxTablesAtOnce bounds the open files and database connections of a refresh.
	maxTablesAtOnce = 16
)

// Source is an open source with its name and settings. The caller closes it.
type Source struct {
	Name   string
	Config config.Source
	Source source.Source
}

// RefreshOptions tunes one refresh.
type RefreshOptions struct {
	// Full reads every table, whatever the evidence that it is unchanged.
	Full bool
	// Threshold is the share of a large table's rows that may change before it is read again. Zero reads it at any sign of change.
	Threshold float64
	// MaxAge is how long a profile stands without a full read. Zero means for ever.
	MaxAge time.Duration
	// Shapes are looked for in every column. Tables that were profiled with other shapes are read again.
	Shapes shapes.Set
	// Skip, if set, names the sources of which all that is known stays as it is.
	Skip func(source string) bool
}

// Change is what a refresh found of one table.
type Change struct {
	Source, Table string
	// Changed marks a table that is new, is gone, or has another profile.
	Changed bool
	// Rows is the size of the table, and zero if it is gone.
	Rows int64
	// RowsSampled counts rows that were read only to decide whether to profile the table.
	RowsSampled int64
}

// refresh is one run of Store.Refresh.
type refresh struct {
	store   *Store
	options RefreshOptions
	budget  *hashset.Budget
	helpers helpers

	lock     sync.Mutex
	jobs     []job
	changes  []Change
	failures []catalog.Problem
	others   []catalog.TableID
	deferred []string
}

// job is one listed table.
type job struct {
	name     tableName
	source   source.Source
	table    source.Table
	settings uint64
	reading  config.Reading
	known    tableState // without a record if the table is new
}

// Refresh brings the store up to date with exactly these sources, and reports on each table, by source and name.
// What cannot be listed or read is kept as stale and shown by Problems: only cancelling or the store's own disk fail it.
func (s *Store) Refresh(ctx context.Context, sources []Source, options RefreshOptions) ([]Change, error) {
	ctx, release, err := s.take(ctx, s.refresh)
	if err != nil {
		return nil, err
	}
	defer release()
	s.progress.start()
	defer s.progress.running.Store(false)

	r := &refresh{store: s, options: options, budget: hashset.NewBudget(memoryBudget), helpers: make(helpers, runtime.GOMAXPROCS(0)+spareHelpers)}
	r.keepSkipped()
	if err = r.list(ctx, sources); err == nil {
		err = r.runJobs(ctx)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if err != nil {
		// Earlier failures may not have been tried again.
		s.failures = mergeProblems(r.failures, s.failures)
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	slices.SortFunc(r.others, catalog.CompareTables)
	s.failures, s.others, s.deferred = r.failures, r.others, r.deferred
	slices.SortFunc(r.changes, func(a, b Change) int { return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Table, b.Table)) })
	return r.changes, nil
}

func (r *refresh) skips(source string) bool {
	return r.options.Skip != nil && r.options.Skip(source)
}

// keepSkipped carries over what the last refresh found of the sources that this one leaves alone.
func (r *refresh) keepSkipped() {
	r.failures = slices.DeleteFunc(r.store.Failures(), func(p catalog.Problem) bool { return !r.skips(p.Source) })
	r.others = slices.DeleteFunc(r.store.OtherFiles(), func(id catalog.TableID) bool { return !r.skips(id.Source) })
	r.deferred = slices.DeleteFunc(slices.Clone(r.store.Deferred()), func(source string) bool { return !r.skips(source) })
}

// mergeProblems keeps one problem of each table, the recent one if there are two.
func mergeProblems(recent, earlier []catalog.Problem) []catalog.Problem {
	all := slices.Concat(recent, earlier)
	slices.SortStableFunc(all, func(a, b catalog.Problem) int { return catalog.CompareTables(a.TableID, b.TableID) })
	return slices.CompactFunc(all, func(a, b catalog.Problem) bool { return a.TableID == b.TableID })
}

func (r *refresh) runJobs(ctx context.Context) error {
	// The largest go first, so that none is left to finish alone.
	slices.SortFunc(r.jobs, func(a, b job) int {
		return cmp.Or(cmp.Compare(b.table.Bytes, a.table.Bytes), compareNames(a.name, b.name))
	})
	r.store.progress.total.Store(int64(len(r.jobs)))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0)+1, maxTablesAtOnce))
	for _, j := range r.jobs {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			defer r.store.progress.done.Add(1)
			return r.runJob(running, j)
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (r *refresh) runJob(ctx context.Context, j job) error {
	keep, sampled := r.unchanged(ctx, j)
	if keep {
		r.store.update(j.known.record, func(t *tableState) { t.stale, t.verified = false, true })
		r.reportSampled(j.name, false, j.known.Rows, sampled)
		return nil
	}
	next, err := r.read(ctx, j)
	var failure sourceError
	switch {
	case err == nil:
		r.store.replace(j.name, next)
		r.reportSampled(j.name, j.known.record == nil || j.known.Revision != next.Revision, next.Rows, sampled)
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

func (r *refresh) keepStale(t tableState) {
	r.store.update(t.record, func(t *tableState) { t.stale = true })
	r.report(t.Name, false, t.Rows)
}

func (r *refresh) report(name tableName, changed bool, rows int64) {
	r.reportSampled(name, changed, rows, 0)
}

func (r *refresh) reportSampled(name tableName, changed bool, rows, sampled int64) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.changes = append(r.changes, Change{Source: name.Source, Table: name.Table, Changed: changed, Rows: rows, RowsSampled: sampled})
}

// deferSource notes a source that waits for its hours.
func (r *refresh) deferSource(source string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.deferred = append(r.deferred, source)
}

func (r *refresh) fail(name tableName, cause error) {
	if errors.Is(cause, source.ErrOffHours) {
		r.deferSource(name.Source)
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.failures = append(r.failures, catalog.Problem{TableID: r.store.tableID(name), Message: cause.Error()})
}
