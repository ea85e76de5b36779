package route

import (
	"context"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/query/internal/joins"
	"aurum/query/internal/snapshot"
)

const (
	// maxRead is how many tables' keys one search reads.
	maxRead = 50_000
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
	guessing bool
	asked    map[uint32]bool
	edges    map[uint32][]lshshard.Edge // by each table that was read
	cut      bool
}

// read fetches the keys of the tables that have not been read, in one batch.
func (g *graph) read(ctx context.Context, tables []uint32) error {
	var unread []uint32
	for _, table := range tables {
		if _, known := g.edges[table]; known {
			continue
		}
		if len(g.edges) == maxRead {
			g.cut = true
			break
		}
		g.edges[table], unread = nil, append(unread, table)
	}
	if len(unread) == 0 {
		return nil
	}
	relation := snapshot.Relation(new(nearlyBelieved), lshshard.PKFK)
	if g.guessing {
		relation = snapshot.Relation(new(0.0), lshshard.PKFK, lshshard.Overlap)
	}
	return g.Expand(ctx, g.Columns(unread...), relation, func(edge lshshard.Edge) error {
		if from := g.Catalog.TableOf(edge.From); g.guessing || edge.Weight >= lshshard.BelievedKey || edge.Flags&lshshard.Composite != 0 {
			g.edges[from] = append(g.edges[from], edge)
		}
		return nil
	})
}

// ball is the tables within some hops of one.
type ball struct {
	depth    map[uint32]int
	frontier []uint32
	radius   int
}

func newBall(table uint32) *ball {
	return &ball{depth: map[uint32]int{table: 0}, frontier: []uint32{table}}
}

// span grows balls around two tables. Every path between them of up to as many hops as their radii add up to is then known.
type span struct {
	from, to *ball
	shortest int // zero until they meet
}

func (s *span) reach() int { return s.from.radius + s.to.radius }

// grow widens the ball with the smaller frontier. It reports false if either has ended, as all paths are then known.
func (g *graph) grow(ctx context.Context, s *span) (bool, error) {
	near, far := s.from, s.to
	if len(near.frontier) == 0 || len(far.frontier) == 0 {
		return false, nil
	}
	if len(far.frontier) < len(near.frontier) {
		near, far = far, near
	}
	if err := g.read(ctx, near.frontier); err != nil {
		return false, err
	}
	var next []uint32
	near.radius++
	for _, table := range near.frontier {
		for _, edge := range g.edges[table] {
			to := g.Catalog.TableOf(edge.To)
			if depth, met := far.depth[to]; met && s.shortest == 0 {
				s.shortest = near.radius + depth
			}
			if _, known := near.depth[to]; !known {
				near.depth[to], next = near.radius, append(next, to)
			}
		}
	}
	near.frontier = next
	return true, nil
}

// arcs returns the keys of each table that may lie between two that were asked for. A table that was not read has
// those that lead to it.
func (g *graph) arcs() map[uint32][]*arc {
	neighbour, linking := map[uint32]uint32{}, map[uint32]bool{}
	for from, edges := range g.edges {
		for _, edge := range edges {
			to := g.Catalog.TableOf(edge.To)
			if first, seen := neighbour[to]; !seen {
				neighbour[to] = from
			} else if first != from || g.asked[from] {
				linking[to] = true
			}
		}
	}
	keys := map[uint32][]joins.Key{}
	for _, from := range slices.Sorted(maps.Keys(g.edges)) {
		for _, edge := range g.edges[from] {
			to := g.Catalog.TableOf(edge.To)
			_, read := g.edges[to]
			if !read && !linking[to] && !g.asked[to] || edge.Kind != lshshard.PKFK && hasKey(g.edges[from], edge) {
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
				implied, follows := key.Onward(g.Catalog, next)
				if follows && !slices.ContainsFunc(keys[table], func(k joins.Key) bool { return k.From == implied.From && k.To == implied.To && !isGuess(k) }) {
					parent := g.Catalog.TableOf(implied.To)
					keys[table], keys[parent] = append(keys[table], implied), append(keys[parent], implied.Reverse())
				}
			}
		}
	}
}
