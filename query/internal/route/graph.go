package route

import (
	"context"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/query/internal/joins"
	"aurum/query/internal/overlay"
	"aurum/query/internal/snapshot"
)

const (
	// maxRead is how many tables' keys one search reads, and readBatch how many at once. It also stops at maxEdges keys.
	maxRead, readBatch, maxEdges = 50_000, 2000, 500_000
	// nearlyBelieved is the weight from which a composite key is always followed: its combinations do match.
	nearlyBelieved = 0.4
	// maxVia is how many tables a key may pass over.
	maxVia = 2
)

// arc is a key as it leaves a table.
type arc struct {
	joins.Key
	from, to uint32
	cost     float64 // of the key, and of passing through the table that it leads to
}

// graph holds the keys of the tables that a search has read.
type graph struct {
	*snapshot.Reader
	// guessing follows unlikely keys and overlaps too.
	guessing  bool
	asked     map[uint32]bool
	edges     map[uint32][]lshshard.Edge // by each table that was read
	count     int                        // of those edges
	decisions func() []overlay.Decision
	cut       bool
}

// read fetches the keys of the tables that have not been read.
func (g *graph) read(ctx context.Context, tables []uint32) error {
	relation := snapshot.Relation(new(nearlyBelieved), lshshard.PKFK)
	if g.guessing {
		relation = snapshot.Relation(new(0.0), lshshard.PKFK, lshshard.Overlap)
	}
	unread := slices.DeleteFunc(slices.Clone(tables), func(table uint32) bool { _, known := g.edges[table]; return known })
	for batch := range slices.Chunk(unread, readBatch) {
		if len(g.edges) >= maxRead || g.count >= maxEdges {
			g.cut = true
			break
		}
		found := make([]lshshard.Edge, 0, g.expected(len(batch))*9/8)
		err := g.Expand(ctx, g.Columns(batch...), relation, func(edge lshshard.Edge) error {
			if g.guessing || edge.Weight >= lshshard.BelievedKey || edge.Flags&lshshard.Composite != 0 {
				found = append(found, edge)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, table := range batch {
			g.edges[table] = nil
		}
		g.count += len(found)
		g.file(found)
	}
	return nil
}

// file puts each run of a table's edges under that table.
func (g *graph) file(found []lshshard.Edge) {
	for len(found) > 0 {
		table, run := g.Catalog.TableOf(found[0].From), 1
		for first, end := g.Catalog.ColumnsOf(table); run < len(found) && found[run].From >= first && found[run].From < end; {
			run++
		}
		if g.edges[table] == nil {
			g.edges[table] = found[:run:run]
		} else {
			g.edges[table] = append(g.edges[table], found[:run]...)
		}
		found = found[run:]
	}
}

// expected is how many keys so many more tables would have, to judge by those that were read.
func (g *graph) expected(tables int) int { return min(tables*g.count/max(len(g.edges), 1), maxEdges) }

// arcs returns the keys of each table that may lie between two that were asked for. A table that was not read has
// those that lead to it.
func (g *graph) arcs(spans []*span) map[uint32][]*arc {
	// Every route within reach passes only through tables that were read, or that lie in a span's listed ball.
	between := newColumnSet(g.Catalog)
	for table := range g.edges {
		between.add(table)
	}
	for _, s := range spans {
		for _, b := range [...]*ball{s.from, s.to} {
			for _, table := range b.frontier {
				between.add(table)
			}
		}
	}
	kept := map[uint32][]lshshard.Edge{}
	neighbour, linking := map[uint32]uint32{}, map[uint32]bool{}
	for from, edges := range g.edges {
		for _, edge := range edges {
			if !between.has(edge.To) {
				continue
			}
			to := g.Catalog.TableOf(edge.To)
			if first, seen := neighbour[to]; !seen {
				neighbour[to] = from
			} else if first != from || g.asked[from] {
				linking[to] = true
			}
			kept[from] = append(kept[from], edge)
		}
	}
	keys := map[uint32][]joins.Key{}
	for _, from := range slices.Sorted(maps.Keys(kept)) {
		for _, edge := range kept[from] {
			to := g.Catalog.TableOf(edge.To)
			_, read := g.edges[to]
			if !g.asked[to] && !linking[to] && (!read || len(kept[to]) < 2) || !g.asked[from] && len(kept[from]) < 2 || edge.Kind != lshshard.PKFK && hasKey(g.edges[from], edge) {
				continue
			}
			key := joins.KeyOf(g.Snapshot, edge)
			if keys[from] = append(keys[from], key); !read {
				keys[to] = append(keys[to], key.Reverse())
			}
		}
	}
	g.addImplied(keys)
	arcs := make(map[uint32][]*arc, len(keys))
	for from, all := range keys {
		for _, key := range all {
			to := g.Catalog.TableOf(key.To)
			arcs[from] = append(arcs[from], &arc{key, from, to, KeyCost(g.Snapshot, key) + g.passing(to)})
		}
	}
	return arcs
}

// hasKey reports whether an overlap's two columns are also a key.
func hasKey(edges []lshshard.Edge, overlap lshshard.Edge) bool {
	return slices.ContainsFunc(edges, func(e lshshard.Edge) bool {
		return e.Kind == lshshard.PKFK && e.From == overlap.From && e.To == overlap.To
	})
}

func (g *graph) passing(table uint32) float64 {
	if g.asked[table] {
		return 0
	}
	id, detour := g.Catalog.Tables[table].ID, detourCost
	for asked := range g.asked {
		if home := g.Catalog.Tables[asked].ID; home.Site == id.Site && home.Source == id.Source {
			detour = 0
		}
	}
	return PassingCost(g.Snapshot, table) + detour
}

// addImplied adds the keys that follow from believed ones, where a parent's own key refers onward.
func (g *graph) addImplied(keys map[uint32][]joins.Key) {
	climbs := func(key joins.Key) bool {
		return key.Up() && !isGuess(key) && g.Catalog.TableOf(key.From) != g.Catalog.TableOf(key.To)
	}
	for _, table := range slices.Sorted(maps.Keys(keys)) {
		for i := 0; i < len(keys[table]); i++ {
			key := keys[table][i]
			if !climbs(key) || len(key.Via) == maxVia {
				continue
			}
			for _, next := range keys[g.Catalog.TableOf(key.To)] {
				if !climbs(next) || len(next.Via) > 0 {
					continue
				}
				implied, follows := g.onward(key, next)
				if follows && !slices.ContainsFunc(keys[table], func(k joins.Key) bool { return k.From == implied.From && k.To == implied.To && !isGuess(k) }) {
					parent := g.Catalog.TableOf(implied.To)
					keys[table], keys[parent] = append(keys[table], implied), append(keys[parent], implied.Reverse())
				}
			}
		}
	}
}

// onward returns the key that follows from two, unless a curator has removed that join.
func (g *graph) onward(first, next joins.Key) (joins.Key, bool) {
	implied, follows := first.Onward(g.Catalog, next)
	return implied, follows && !slices.ContainsFunc(g.decisions(), func(d overlay.Decision) bool {
		return d.Unlink && len(d.Pairs) == 1+len(implied.Pairs) && !slices.ContainsFunc(implied.Columns(), func(p composite.Pair) bool {
			return !slices.Contains(d.Pairs, p) && !slices.Contains(d.Pairs, composite.Pair{Child: p.Key, Key: p.Child})
		})
	})
}
