package gindex_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/gindex"
)

// joinedGraph has tables of two columns, and random joins of so many different weights.
func joinedGraph(rng *rand.Rand, tableCount, weights int) *gindex.Graph {
	tables := make([]*catalog.Table, tableCount)
	for i := range tables {
		tables[i] = &catalog.Table{ID: catalog.TableID{Site: "s", Source: "d", Table: fmt.Sprint("t", i)}, Columns: []catalog.Column{{Name: "a"}, {Name: "b"}}}
	}
	cat := catalog.New(tables)
	var edges []lshshard.Edge
	for a := range cat.ColumnCount() {
		for b := range a {
			if rng.IntN(tableCount) < 3 {
				weight := lshshard.FullWeight - lshshard.Weight(rng.IntN(weights)*int(lshshard.FullWeight)/weights)
				edge := lshshard.Edge{From: a, Link: lshshard.Link{To: b, Kind: lshshard.PKFK, Weight: weight}}
				edges = append(edges, edge, edge.Reverse())
			}
		}
	}
	return &gindex.Graph{Catalog: cat, Classes: lshshard.NewClasses(cat), Reader: gindex.Build(edges)}
}

// A limit lets the search pass over the dearer meeting vertices, which must not show, even among equal paths.
func TestLimitKeepsTheStartOfTheWholeList(t *testing.T) {
	compared := 0
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 6))
		graph := joinedGraph(rng, 100+rng.IntN(200), []int{1, 4, 5000}[seed%3])
		columns := graph.Catalog.ColumnCount()
		q := gindex.PathQuery{From: []lshshard.Node{rng.Uint32N(columns)}, To: []lshshard.Node{rng.Uint32N(columns)}, Tables: seed%2 == 0, Hops: 6, Limit: 1 << 20}
		q.Relation[lshshard.PKFK].On, q.Relation[lshshard.PKFK].Min = true, lshshard.Weight(rng.IntN(3000))
		whole, err := graph.Paths(t.Context(), q)
		if err != nil || whole.Truncated {
			t.Fatalf("seed %d: truncated %v, error %v", seed, whole.Truncated, err)
		}
		for q.Limit = 1; q.Limit < min(len(whole.Paths), 300); q.Limit += 1 + q.Limit/8 {
			got, err := graph.Paths(t.Context(), q)
			if err != nil || !got.Truncated || !slices.EqualFunc(got.Paths, whole.Paths[:q.Limit], slices.Equal) {
				t.Fatalf("seed %d, limit %d: got %v, want %v, error %v", seed, q.Limit, got.Paths, whole.Paths[:q.Limit], err)
			}
			compared++
		}
	}
	if compared < 500 {
		t.Fatalf("only %d answers were compared", compared)
	}
}
