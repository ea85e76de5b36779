package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"aurum/lshshard"
	"aurum/query/gindex"
)

func TestTraverseAgreesWithTheBestPaths(t *testing.T) {
	const tables = 8
	for seed := range uint64(40) {
		random, snapshot := rand.New(rand.NewPCG(seed, 1)), hub(tables)
		var edges []lshshard.Edge
		for from := range uint32(tables) {
			for to := range from {
				if random.IntN(3) == 0 {
					edge := lshshard.Edge{From: from, Link: lshshard.Link{To: to, Kind: lshshard.PKFK, Weight: lshshard.WeightOf(0.5 + random.Float64()/2)}}
					edges = append(edges, edge, edge.Reverse())
				}
			}
		}
		snapshot.Graph = gindex.Build(edges)
		engine, hops, reached := New(snapshot), 1+random.IntN(4), map[string]float64{}
		for _, table := range ask(t, engine, fmt.Sprintf(`traverse("t0", pkfkCandidate(), hops=%d)`, hops), "").Items {
			reached[table.ID.Table] = table.Score
		}
		for to := 1; to < tables; to++ {
			name, want := fmt.Sprint("t", to), 0.0
			if best := ask(t, engine, fmt.Sprintf(`top(rank(path("t0", %q, pkfkCandidate(), hops=%d), "certainty"), 1)`, name, hops), "").Paths; len(best) > 0 {
				want = best[0].Score
			}
			if math.Abs(reached[name]-want) > 1e-9 {
				t.Errorf("seed %d: %s is reached with %v, and its best path has %v", seed, name, reached[name], want)
			}
		}
	}
}
