package feed

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"aurum/agent/internal/snapshot"
	"aurum/profile/catalog"
	"aurum/profile/history"
	"aurum/query"
)

// JoinWatcher records the joins that lead from a site's tables. It looks only where a signature has changed.
type JoinWatcher struct {
	Site    string
	Journal *history.Journal

	lock  sync.Mutex
	epoch uint64
	// stamps are those of all tables at the last look, or nil before the first.
	stamps map[catalog.TableID]uint64
}

// Observe takes a snapshot that holds the site's newest version.
func (w *JoinWatcher) Observe(ctx context.Context, served *snapshot.Served) error {
	w.lock.Lock()
	defer w.lock.Unlock()
	if served.Plan.Epoch <= w.epoch {
		return nil
	}
	stamps := make(map[catalog.TableID]uint64, len(w.stamps))
	for _, table := range served.Engine().Catalog().Tables {
		stamps[table.ID] = served.Stamp(table.ID)
	}
	joins, gaps, err := w.joinsAround(ctx, served.Engine(), stamps)
	if err != nil {
		return err
	}
	// A join that is only out of reach has not broken. The next snapshot is compared with the last whole one.
	if slices.ContainsFunc(gaps, func(gap query.Gap) bool { return !gap.Withheld }) {
		joins, stamps = nil, w.stamps
	}
	if err := w.Journal.ObserveJoins(joins, time.Now()); err != nil {
		return err
	}
	w.epoch, w.stamps = served.Plan.Epoch, stamps
	return nil
}

// joinsAround gives the joins of the site's tables that have changed, or that refer or referred to one that has.
func (w *JoinWatcher) joinsAround(ctx context.Context, engine *query.Engine, stamps map[catalog.TableID]uint64) (map[history.Name][]history.Join, []query.Gap, error) {
	cat, joins := engine.Catalog(), map[history.Name][]history.Join{}
	var own, changed []uint32
	look := func(id catalog.TableID) {
		name := history.Name{Source: id.Source, Table: id.Table}
		if number, found := cat.FindTable(id); found && id.Site == w.Site && joins[name] == nil {
			own, joins[name] = append(own, number), []history.Join{}
		}
	}
	parents := map[string]bool{}
	for number, table := range cat.Tables {
		if stamps[table.ID] != w.stamps[table.ID] {
			if look(table.ID); w.stamps != nil {
				changed = append(changed, uint32(number))
			}
		}
	}
	for id, stamp := range w.stamps {
		if stamp != stamps[id] {
			parents[id.Digest()] = true
		}
	}
	for _, name := range w.Journal.Referring(parents) {
		look(catalog.TableID{Site: w.Site, Source: name.Source, Table: name.Table})
	}
	gaps, err := engine.JoinsOfAll(ctx, changed, func(hop query.Hop) {
		if hop.Reversed {
			look(hop.To.TableID)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(own)
	more, err := engine.JoinsOfAll(ctx, own, func(hop query.Hop) {
		if name := (history.Name{Source: hop.From.Source, Table: hop.From.Table}); !hop.Reversed {
			joins[name] = append(joins[name], joinOf(cat, hop))
		}
	})
	for name, list := range joins {
		slices.SortFunc(list, func(a, b history.Join) int {
			return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.KeyPrint, b.KeyPrint))
		})
		joins[name] = slices.CompactFunc(list, func(a, b history.Join) bool { return a.Column == b.Column && a.Parent == b.Parent })
	}
	return joins, append(gaps, more...), err
}

// joinOf knows a composite key by the first of its columns' names, since a rebuild may order them otherwise.
func joinOf(cat *catalog.Catalog, hop query.Hop) history.Join {
	pair := slices.MinFunc(hop.Pairs(), func(a, b query.Pair) int { return cmp.Compare(a.From.Column, b.From.Column) })
	printOf := func(id catalog.ColumnID) uint16 {
		number, _ := cat.FindColumn(id)
		return uint16(cat.Column(number).Content)
	}
	return history.Join{Column: pair.From.Column, Site: pair.To.Site, Parent: pair.To.Digest(), Print: printOf(pair.From), KeyPrint: printOf(pair.To)}
}
