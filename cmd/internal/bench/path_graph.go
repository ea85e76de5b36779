package bench

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

const (
	pathGraphTables    = 100_000
	pathLeastTables    = 500 // fewer would have more paths between two columns than an answer holds
	pathTableWidth     = 10
	pathEdgesPerColumn = 10
)

// pathGraph is a random graph, with no edge inside a table and none twice.
type pathGraph struct {
	tables int
	pairs  []uint64 // the lower column in the high half
}

func newPathGraph(tables int) *pathGraph {
	g := &pathGraph{tables: max(tables, pathLeastTables)}
	rng := rand.New(rand.NewPCG(1, 1))
	g.pairs = make([]uint64, 0, int(g.columns())*pathEdgesPerColumn)
	for len(g.pairs) < cap(g.pairs) {
		for len(g.pairs) < cap(g.pairs) {
			if a, b := rng.Uint32N(g.columns()), rng.Uint32N(g.columns()); a/pathTableWidth != b/pathTableWidth {
				g.pairs = append(g.pairs, uint64(min(a, b))<<32|uint64(max(a, b)))
			}
		}
		slices.Sort(g.pairs)
		g.pairs = slices.Compact(g.pairs)
	}
	rng.Shuffle(len(g.pairs), func(i, j int) { g.pairs[i], g.pairs[j] = g.pairs[j], g.pairs[i] })
	return g
}

func (g *pathGraph) columns() uint32 { return uint32(g.tables * pathTableWidth) }

func (g *pathGraph) catalog() *catalog.Catalog {
	columns := make([]catalog.Column, pathTableWidth)
	for i := range columns {
		columns[i] = catalog.Column{Name: fmt.Sprint("c", i), Type: catalog.Text, Values: 1000, Distinct: 1000}
	}
	tables := make([]*catalog.Table, g.tables)
	for i := range tables { // padded, so that the catalog's order is this one
		tables[i] = &catalog.Table{ID: catalog.TableID{Site: "bench", Source: "graph", Table: fmt.Sprintf("t%09d", i)}, Rows: 1000, Columns: columns}
	}
	return catalog.New(tables)
}

// partitioned lists each edge at both its ends, in no order, as an epoch hands them to the store.
func (g *pathGraph) partitioned(classes *lshshard.Classes) lshshard.Share {
	var lists [lshshard.Partitions][]lshshard.Edge
	for i := range lists {
		lists[i] = make([]lshshard.Edge, 0, 2*len(g.pairs)/len(lists)*21/20)
	}
	for _, pair := range g.pairs {
		from, to := uint32(pair>>32), uint32(pair)
		edge := lshshard.Edge{From: from, Link: lshshard.Link{To: to, Kind: lshshard.PKFK, Weight: pathWeight(from, to), Contained: lshshard.FullWeight}}
		for _, directed := range [...]lshshard.Edge{edge, edge.Reverse()} {
			number := classes.PartitionOf(directed.From)
			lists[number] = append(lists[number], directed)
		}
	}
	return lshshard.Share{Edges: 2 * len(g.pairs), Rows: int(g.columns()), Partitions: slices.All(lists[:])}
}

// pathWeight scatters weights from 0.5 to 1. It follows from the ends, so the peer need not store it.
func pathWeight(a, b uint32) lshshard.Weight {
	const goldenRatio = 0x9e3779b97f4a7c15
	mixed := (uint64(min(a, b))<<32 | uint64(max(a, b))) * goldenRatio >> 32
	return lshshard.BelievedKey + lshshard.Weight(mixed%uint64(lshshard.FullWeight-lshshard.BelievedKey+1))
}

// pathEnds is two columns, or two tables.
type pathEnds [2]uint32

// pathColumns is a path as the two columns of each hop, in travel order.
type pathColumns []uint32

func pathColumnsOf(paths [][]lshshard.Edge) []pathColumns {
	all := make([]pathColumns, len(paths))
	for i, path := range paths {
		for _, hop := range path {
			all[i] = append(all[i], hop.From, hop.To)
		}
	}
	return all
}

// rank is lower for a shorter path, and then for a more certain one.
func (p pathColumns) rank() float64 {
	certainty := 1.0
	for hop := range slices.Chunk(p, 2) {
		certainty *= pathWeight(hop[0], hop[1]).Float()
	}
	return float64(len(p)) - certainty
}

// checkBestPaths fails unless ours are the best of all, in order. Equally good paths may stand for each other.
func checkBestPaths(ours, all []pathColumns) error {
	const rounding = 1e-9
	unused := map[string]bool{}
	for _, path := range all {
		unused[fmt.Sprint(path)] = true
	}
	slices.SortFunc(all, func(a, b pathColumns) int { return cmp.Compare(a.rank(), b.rank()) })
	for i, path := range ours {
		if !unused[fmt.Sprint(path)] {
			return fmt.Errorf("the G-Index gives the path %v more often than PostgreSQL", path)
		}
		delete(unused, fmt.Sprint(path))
		if math.Abs(path.rank()-all[i].rank()) > rounding {
			return fmt.Errorf("path %d of the G-Index is %v, where %v belongs", i+1, path, all[i])
		}
	}
	return nil
}
