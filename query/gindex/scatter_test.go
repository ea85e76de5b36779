package gindex_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/lshshard"
	"aurum/query/gindex"
)

func TestScatterReadsRunsOfNodesWithGaps(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 7))
		w := randomWorld(rng)
		cat, whole, own := w.graph.Catalog, gindex.Build(w.stored), new(gindex.Partitions)
		for number := range own {
			if rng.IntN(4) > 0 {
				own[number] = whole
			}
		}
		request := gindex.Request{Kinds: gindex.KindsOf(lshshard.Overlap)}
		for range 40 {
			for node := rng.Uint32N(cat.ColumnCount()); node < cat.ColumnCount() && rng.IntN(4) > 0; node++ {
				request.Nodes = append(request.Nodes, node)
			}
		}
		got, err := (&gindex.Scatter{PartitionOf: w.graph.Classes.PartitionOf, Own: own, Holders: &pair{whole: whole}}).Neighbours(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		for i, node := range request.Nodes {
			var want []lshshard.Link
			for _, edge := range w.stored {
				if edge.From == node && edge.Kind == lshshard.Overlap {
					want = append(want, edge.Link)
				}
			}
			if !slices.Equal(got.Links[i], want) {
				t.Fatalf("seed %d, node %d: got %v, want %v", seed, node, got.Links[i], want)
			}
		}
	}
}
