package profile

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/shapes"
	"aurum/profile/source"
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
	// MaxAge is how long a profile is kept without a full read. Zero means for ever.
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

// Outcome is what a refresh found beside the tables. Its lists are sorted.
type Outcome struct {
	// Failures is what could not be listed or read.
	Failures []catalog.Problem
	// OtherFiles are of no kind that can be read.
	OtherFiles []catalog.TableID
	// Deferred names the sources that were left unread because of their hours.
	Deferred []string
}

// Progress says how far the running refresh, or else the last one, has come.
type Progress struct {
	Running                 bool
	TablesDone, TablesTotal int
	Rows                    int64 // read so far
}

type progress struct {
	running           atomic.Bool
	done, total, rows atomic.Int64
}

// Refresher reads sources into a store, one refresh at a time.
type Refresher struct {
	store    *Store
	busy     semaphore
	progress progress
	last     atomic.Pointer[Outcome]
}

// Refresh brings the store up to date with exactly these sources, and reports on each table, by source and name.
// What cannot be listed or read is kept as stale and shown by Problems: only cancelling or the store's own disk fail it.
func (f *Refresher) Refresh(ctx context.Context, sources []Source, options RefreshOptions) ([]Change, error) {
	ctx, release, err := f.store.take(ctx, f.busy)
	if err != nil {
		return nil, err
	}
	defer release()
	f.progress.done.Store(0)
	f.progress.total.Store(0)
	f.progress.rows.Store(0)
	f.progress.running.Store(true)
	defer f.progress.running.Store(false)

	r := &refresh{
		store: f.store, progress: &f.progress, options: options, Outcome: f.Last(),
		budget: hashset.NewBudget(memoryBudget), helpers: make(helpers, runtime.GOMAXPROCS(0)+spareHelpers),
	}
	// What the last refresh found of the skipped sources still holds.
	r.Failures = slices.DeleteFunc(r.Failures, func(p catalog.Problem) bool { return !r.skips(p.Source) })
	r.OtherFiles = slices.DeleteFunc(r.OtherFiles, func(id catalog.TableID) bool { return !r.skips(id.Source) })
	r.Deferred = slices.DeleteFunc(r.Deferred, func(source string) bool { return !r.skips(source) })
	if err = r.list(ctx, sources); err == nil {
		err = r.runJobs(ctx)
	}
	if err != nil {
		// Earlier failures may not have been tried again.
		last := f.Last()
		last.Failures = onePerTable(append(r.Failures, last.Failures...))
		f.last.Store(&last)
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	slices.SortFunc(r.OtherFiles, catalog.CompareTables)
	f.last.Store(&Outcome{r.Failures, r.OtherFiles, slices.Compact(slices.Sorted(slices.Values(r.Deferred)))})
	slices.SortFunc(r.changes, func(a, b Change) int { return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Table, b.Table)) })
	return r.changes, nil
}

// onePerTable sorts problems, and keeps the first of each table.
func onePerTable(all []catalog.Problem) []catalog.Problem {
	slices.SortStableFunc(all, func(a, b catalog.Problem) int { return catalog.CompareTables(a.TableID, b.TableID) })
	return slices.CompactFunc(all, func(a, b catalog.Problem) bool { return a.TableID == b.TableID })
}

// Last returns the outcome of the last refresh. The caller owns it.
func (f *Refresher) Last() Outcome {
	last := cmp.Or(f.last.Load(), &Outcome{})
	return Outcome{onePerTable(slices.Clone(last.Failures)), slices.Clone(last.OtherFiles), slices.Clone(last.Deferred)}
}

// Problems lists the failures of the last refresh and the doubts about tables, by source and table.
func (f *Refresher) Problems() []catalog.Problem {
	problems := slices.Clone(cmp.Or(f.last.Load(), &Outcome{}).Failures)
	for _, t := range f.store.sortedTables() {
		for _, warning := range t.Warnings {
			problems = append(problems, catalog.Problem{TableID: f.store.tableID(t.Name), Message: warning})
		}
		if t.damaged {
			problems = append(problems, catalog.Problem{TableID: f.store.tableID(t.Name), Message: "its stored profile is damaged; a refresh reads it again"})
		}
	}
	slices.SortFunc(problems, func(a, b catalog.Problem) int {
		return cmp.Or(catalog.CompareTables(a.TableID, b.TableID), cmp.Compare(a.Message, b.Message))
	})
	return problems
}

// Progress reports on the refresh.
func (f *Refresher) Progress() Progress {
	p := &f.progress
	return Progress{p.running.Load(), int(p.done.Load()), int(p.total.Load()), p.rows.Load()}
}
