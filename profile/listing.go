package profile

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"aurum/profile/source"
)

var errEmptyListing = errors.New("the source lists no tables now, so those it had are kept; remove it from the configuration to drop them")

// list makes a job of each listed table, and settles the known tables that are not listed.
func (r *refresh) list(ctx context.Context, sources []Source) error {
	known := map[string]map[string]tableState{}
	for _, t := range r.store.sortedTables() {
		if r.skips(t.Name.Source) {
			continue
		}
		if known[t.Name.Source] == nil {
			known[t.Name.Source] = map[string]tableState{}
		}
		known[t.Name.Source][t.Name.Table] = t
	}
	var group errgroup.Group
	group.SetLimit(maxTablesAtOnce)
	for _, src := range sources {
		tables := known[src.Name]
		delete(known, src.Name)
		group.Go(func() error { return r.listSource(ctx, src, tables) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, tables := range known {
		for _, t := range tables {
			r.drop(t)
		}
	}
	return nil
}

func (r *refresh) listSource(ctx context.Context, src Source, known map[string]tableState) error {
	listing, err := src.Source.List(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, source.ErrOffHours) && len(known) > 0 {
		r.deferSource(src.Name)
		for _, t := range known {
			r.report(t.Name, Change{Rows: t.Rows})
		}
		return nil
	}
	if err != nil {
		r.fail(tableName{Source: src.Name}, err)
		for _, t := range known {
			r.keepStale(t)
		}
		return nil
	}
	settings := settingsHash(src.Config) ^ r.options.Shapes.Fingerprint()
	includes := src.Config.Includes
	r.lock.Lock()
	for _, name := range listing.Others {
		r.OtherFiles = append(r.OtherFiles, r.store.tableID(tableName{src.Name, name}))
	}
	r.jobs = slices.Grow(r.jobs, len(listing.Tables))
	for _, table := range listing.Tables {
		r.jobs = append(r.jobs, job{
			name: tableName{src.Name, table.Name}, source: src.Source, table: table, settings: settings, reading: src.Config.Reading,
			keepsCells: src.Config.SQL, formless: src.Config.Forms != nil && !*src.Config.Forms,
			known: known[table.Name], further: takeFurther(known, table), includes: includes,
		})
		delete(known, table.Name)
	}
	r.lock.Unlock()

	unlisted := map[string]bool{}
	for _, problem := range listing.Problems {
		r.fail(tableName{src.Name, problem.Name}, problem.Err)
		unlisted[problem.Name] = true
	}
	vanished, filtered := false, len(src.Config.Include)+len(src.Config.Exclude) > 0
	for name, t := range known {
		switch {
		case liesUnder(name, unlisted):
			r.keepStale(t)
		case len(listing.Tables) == 0 && (t.Settings == settings || (filtered && src.Config.Includes(name))):
			// A mount that is gone looks like this. New settings may well leave nothing, but not a filter that admits the table.
			vanished = true
			r.keepStale(t)
		default:
			r.drop(t)
		}
	}
	if vanished {
		r.fail(tableName{Source: src.Name}, errEmptyListing)
	}
	return nil
}

// takeFurther takes out of the known tables those that the last read of a listed one came upon.
func takeFurther(known map[string]tableState, listed source.Table) (further map[string]tableState) {
	if known[listed.Name].record == nil {
		return nil
	}
	for _, label := range known[listed.Name].Further {
		if t, found := known[listed.Further(label).Name]; found {
			if further == nil {
				further = map[string]tableState{}
			}
			further[t.Name.Table] = t
			delete(known, t.Name.Table)
		}
	}
	return further
}

// liesUnder reports whether a table is one of the places, or is in a folder or file that is.
func liesUnder(table string, places map[string]bool) bool {
	for i := range len(table) {
		if (table[i] == '/' || table[i] == '#') && places[table[:i]] {
			return true
		}
	}
	return places[table] || places[""]
}

func (r *refresh) drop(t tableState) {
	r.store.replace(t.Name, nil)
	r.report(t.Name, Change{Changed: true})
}
