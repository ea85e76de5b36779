package related

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/joins"
	"aurum/query/internal/route"
	"aurum/query/internal/snapshot"
)

// maxMapped is how many tables' joins a search for trees reads.
const maxMapped = 20_000

// joinMap holds, for the tables near some others, the best believed join to each neighbour, strongest first.
type joinMap map[uint32][]lshshard.Edge

// mapJoins reads the joins within some hops of the start, one batch for each hop. It reports whether it was cut short.
func mapJoins(ctx context.Context, r *snapshot.Reader, start []uint32, hops int) (mapped joinMap, cut bool, err error) {
	mapped = joinMap{}
	seen, read := map[uint32]bool{}, 0
	for _, table := range start {
		seen[table] = true
	}
	best := map[[2]uint32]lshshard.Edge{}
	cost := func(edge lshshard.Edge) float64 { return route.KeyCost(r.Snapshot, joins.KeyOf(r.Snapshot, edge)) }
	for frontier := start; hops > 0 && len(frontier) > 0; hops-- {
		if read+len(frontier) > maxMapped {
			frontier, cut = frontier[:maxMapped-read], true
		}
		var next []uint32
		err := r.Expand(ctx, r.Columns(frontier...), snapshot.Relation(nil, lshshard.PKFK), func(edge lshshard.Edge) error {
			from, to := r.Catalog.TableOf(edge.From), r.Catalog.TableOf(edge.To)
			if held, known := best[[2]uint32{from, to}]; from != to && (!known || cost(edge) < cost(held)) {
				best[[2]uint32{from, to}], best[[2]uint32{to, from}] = edge, edge.Reverse()
			}
			if !seen[to] {
				seen[to], next = true, append(next, to)
			}
			return nil
		})
		if err != nil {
			return nil, false, err
		}
		frontier, read = next, read+len(frontier)
	}
	for ends, edge := range best {
		mapped[ends[0]] = append(mapped[ends[0]], edge)
	}
	for _, edges := range mapped {
		slices.SortFunc(edges, func(a, b lshshard.Edge) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.To, b.To)) })
	}
	return mapped, cut, nil
}

// distances gives, for each table that can reach one of the goals, the fewest joins that it takes.
func (joins joinMap) distances(c *catalog.Catalog, goals termColumns) map[uint32]int {
	distance := map[uint32]int{}
	queue := slices.Collect(maps.Keys(goals))
	for _, table := range queue {
		distance[table] = 0
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, edge := range joins[queue[0]] {
			next := c.TableOf(edge.To)
			if _, known := distance[next]; !known {
				distance[next], queue = distance[queue[0]]+1, append(queue, next)
			}
		}
	}
	return distance
}
