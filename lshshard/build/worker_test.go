package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/lshshard"
	"aurum/lshshard/score"
)

func TestGraphDoesNotDependOnMembers(t *testing.T) {
	joins := []lshshard.Edge{
		{From: 3, Link: lshshard.Link{To: 250, Kind: lshshard.PKFK, Weight: 9000}},
		{From: 3, Link: lshshard.Link{To: 250, Kind: lshshard.PKFK, Weight: 8000}},
		{From: 250, Link: lshshard.Link{To: 3, Kind: lshshard.PKFK, Weight: 7000}},
		{From: 4, Link: lshshard.Link{To: 5, Kind: lshshard.Overlap, Weight: 6000}},
	}
	for seed, familySize := range []int{5, 280} {
		cat := randomLake(uint64(seed), 300, familySize)
		want, alone := runEpoch(t, newWorkers(cat, 1, joins))
		checkShape(t, want, joins[0], joins[2], joins[3])
		for _, members := range []int{2, 7} {
			got, work := runEpoch(t, newWorkers(cat, members, joins))
			if !slices.Equal(got, want) {
				t.Errorf("families of %d: %d members build another graph than one does", familySize, members)
			}
			var total Work
			for _, done := range work {
				total = Work{total.Postings + done.Postings, total.Comparisons + done.Comparisons}
			}
			if total != alone[0] {
				t.Errorf("families of %d: %d members do %+v, and one does %+v", familySize, members, total, alone[0])
			}
		}
	}
}

func checkShape(t *testing.T, graph []lshshard.Edge, expected ...lshshard.Edge) {
	t.Helper()
	has := map[lshshard.Edge]bool{}
	for i, edge := range graph {
		has[edge] = true
		if i == 0 || graph[i-1].From != edge.From {
			continue
		}
		if last := graph[i-1]; cmp.Or(cmp.Compare(last.Kind, edge.Kind), cmp.Compare(last.To, edge.To), cmp.Compare(last.Flags, edge.Flags)) >= 0 {
			t.Fatalf("%+v comes before %+v", last, edge)
		}
	}
	for _, edge := range slices.Concat(graph, expected) {
		if !has[edge] || !has[edge.Reverse()] {
			t.Fatalf("%+v is not stored at both ends", edge)
		}
	}
}

func TestBandsFindWhatAllPairsFind(t *testing.T) {
	workers := newWorkers(randomLake(1, 900, 15), 1, nil)
	graph, _ := runEpoch(t, workers)
	in, found := workers[0].in, map[[2]lshshard.Node]lshshard.Weight{}
	for _, edge := range graph {
		found[[2]lshshard.Node{edge.From, edge.To}] = edge.Weight
	}
	for _, kind := range []lshshard.Kind{lshshard.Jaccard, lshshard.Cosine, lshshard.Range, lshshard.Name} {
		relation := score.New(kind, in.Classes.Specimens(kind), score.NewRarity(in.Classes.Specimens(lshshard.Cosine)))
		first, end := in.Classes.Nodes(kind)
		pairs, hits := 0, 0
		for a := range end - first {
			for b := range a {
				want, got := relation.Weight(a, b), found[[2]lshshard.Node{first + a, first + b}]
				if got != want && (got != 0 || want >= 8500) {
					t.Errorf("%s classes %d and %d weigh %d, want %d", kind, a, b, got, want)
				}
				pairs, hits = pairs+int(min(want, 1)), hits+int(min(got, 1))
			}
		}
		t.Logf("%s: %d of %d pairs", kind, hits, pairs)
		if pairs < 200 || hits*100 < pairs*97 {
			t.Errorf("%s: found %d of %d pairs", kind, hits, pairs)
		}
	}
}

func TestHubsStayLinear(t *testing.T) {
	comparisons := func(size int) int64 {
		workers := newWorkers(randomLake(1, size, size), 1, nil)
		graph, work := runEpoch(t, workers)
		degrees := map[lshshard.Node]int{}
		for _, edge := range graph {
			degrees[edge.From]++
		}
		if len(graph) > 2*MaxNeighbours*len(degrees) {
			t.Errorf("%d classes have %d edges", len(degrees), len(graph))
		}
		return work[0].Comparisons
	}
	small, large := comparisons(600), comparisons(1800)
	t.Logf("%d and %d comparisons", small, large)
	if large > 4*small {
		t.Errorf("three times the columns take %d comparisons, up from %d", large, small)
	}
}

func TestClassesInAHubGetStrongNeighbours(t *testing.T) {
	const strong = 7000
	workers := newWorkers(randomLake(1, 1000, 1000), 1, nil)
	graph, _ := runEpoch(t, workers)
	in, found := workers[0].in, map[lshshard.Node]int{}
	for _, edge := range graph {
		if edge.Weight >= strong {
			found[edge.From]++
		}
	}
	relation := score.New(lshshard.Jaccard, in.Classes.Specimens(lshshard.Jaccard), nil)
	first, end := in.Classes.Nodes(lshshard.Jaccard)
	got, want := 0, 0
	for a := range end - first {
		neighbours := 0
		for b := uint32(0); b < end-first && neighbours < MaxNeighbours; b++ {
			if a != b && relation.Weight(a, b) >= strong {
				neighbours++
			}
		}
		got, want = got+min(MaxNeighbours, found[first+a]), want+neighbours
	}
	t.Logf("%d of %d neighbours", got, want)
	if want == 0 || got*100 < want*95 {
		t.Errorf("found %d of %d strong neighbours", got, want)
	}
}

func TestNeighboursAreTheBestInAnyOrder(t *testing.T) {
	cat := randomLake(1, 10, 1)
	classes := lshshard.NewClasses(cat)
	from, _ := classes.Nodes(lshshard.Jaccard)
	best, random := newNeighbours(classes), rand.New(rand.NewPCG(1, 1))
	for _, i := range random.Perm(600) {
		best.offer(from, lshshard.Node(i/2), lshshard.Weight(i/2%3))
	}
	edges := best.collect(newWorkers(cat, 1, nil)[0].storedBy("site0"), nil, false)
	if len(edges) != MaxNeighbours {
		t.Fatalf("kept %d neighbours", len(edges))
	}
	for i, edge := range edges {
		if int(edge.To) != 3*i+2 || edge.Weight != 2 {
			t.Fatalf("neighbour %d is %+v", i, edge)
		}
	}
}

func TestRoundsRepeatAndStop(t *testing.T) {
	workers := newWorkers(randomLake(1, 100, 10), 3, nil)
	want, _ := runEpoch(t, workers)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := workers[0].Score(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Score returned %v", err)
	}
	if got, _ := runEpoch(t, workers); !slices.Equal(got, want) {
		t.Error("a second run gives another graph")
	}
}

func TestEmptyCatalogHasEmptyPartitions(t *testing.T) {
	if graph, _ := runEpoch(t, newWorkers(catalogOf(nil), 2, nil)); len(graph) != 0 {
		t.Errorf("the graph has %d edges", len(graph))
	}
}

func TestBadEdgesAreRefused(t *testing.T) {
	cat := randomLake(1, 100, 10)
	workers := newWorkers(cat, 5, nil)
	worker := workers[0]
	if _, _, err := worker.Finish(t.Context(), nil); err == nil {
		t.Error("Finish ran before Cap")
	}
	runEpoch(t, workers)
	good := worker.Offered(worker.in.Self)[0]
	for name, spoil := range map[string]func(*lshshard.Edge){
		"kind":       func(e *lshshard.Edge) { e.Kind = 200 },
		"other kind": func(e *lshshard.Edge) { e.Kind = lshshard.Name },
		"start":      func(e *lshshard.Edge) { e.From = 1 << 30 },
		"column":     func(e *lshshard.Edge) { e.To = 0 },
		"loop":       func(e *lshshard.Edge) { e.To = e.From },
		"weight":     func(e *lshshard.Edge) { e.Weight = lshshard.FullWeight + 1 },
		"partition": func(e *lshshard.Edge) {
			for worker.storedBy(worker.in.Self).holds(e.From) || e.From == e.To {
				e.From++
			}
		},
	} {
		edge := good
		spoil(&edge)
		_, _, err := worker.Finish(t.Context(), [][]lshshard.Edge{{edge}})
		if err == nil || worker.Cap(t.Context(), [][]lshshard.Edge{{edge}}) == nil {
			t.Errorf("%s: %+v was accepted", name, edge)
		}
	}
	worker.in.Joins = []lshshard.Edge{{Link: lshshard.Link{To: cat.ColumnCount(), Kind: lshshard.PKFK}}}
	if _, _, err := worker.Finish(t.Context(), nil); err == nil {
		t.Error("a join to a class was accepted")
	}
}

func BenchmarkEpoch(b *testing.B) {
	for _, c := range []struct{ columns, familySize int }{{10_000, 5}, {100_000, 5}, {10_000, 2000}} {
		b.Run(fmt.Sprintf("columns=%d/family=%d", c.columns, c.familySize), func(b *testing.B) {
			cat := randomLake(1, c.columns, c.familySize)
			b.ReportAllocs()
			for b.Loop() {
				_, work := runEpoch(b, newWorkers(cat, 1, nil))
				b.ReportMetric(float64(work[0].Comparisons)/float64(c.columns), "comparisons/column")
			}
		})
	}
}
