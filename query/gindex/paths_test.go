package gindex_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/gindex"
)

// world is a random graph, with its edges between columns spelled out.
type world struct {
	graph  gindex.Graph
	stored []lshshard.Edge
	plain  []lshshard.Edge
}

func randomWorld(rng *rand.Rand) *world {
	var tables []*catalog.Table
	for t := range 3 + rng.IntN(6) {
		table := &catalog.Table{ID: catalog.TableID{Site: "s", Source: "d", Table: fmt.Sprint("t", t)}}
		for c := range 1 + rng.IntN(3) {
			table.Columns = append(table.Columns, catalog.Column{Name: fmt.Sprint("c", c), Type: catalog.Text, Values: 5, Distinct: 5, Content: 1 + rng.Uint64N(14)})
		}
		tables = append(tables, table)
	}
	cat := catalog.New(tables)
	w := &world{graph: gindex.Graph{Catalog: cat, Classes: lshshard.NewClasses(cat)}}
	classes := w.graph.Classes
	link := func(kind lshshard.Kind, first, end lshshard.Node, odds int) {
		for a := first; a < end; a++ {
			for b := first; b < a; b++ {
				if rng.IntN(odds) == 0 {
					edge := lshshard.Edge{From: a, Link: lshshard.Link{To: b, Kind: kind, Weight: lshshard.Weight(2500 * (1 + rng.IntN(4)))}}
					w.stored = append(w.stored, edge, edge.Reverse())
				}
			}
		}
	}
	link(lshshard.PKFK, 0, cat.ColumnCount(), 5)
	link(lshshard.Overlap, 0, cat.ColumnCount(), 12)
	w.plain = slices.Clone(w.stored)
	first, end := classes.Nodes(lshshard.Jaccard)
	link(lshshard.Jaccard, first, end, 10)
	between := slices.Clone(w.stored[len(w.plain):])
	for class := first; class < end; class++ {
		between = append(between, lshshard.Edge{From: class, Link: lshshard.Link{To: class, Kind: lshshard.Jaccard, Weight: lshshard.FullWeight}})
	}
	for _, edge := range between {
		for _, a := range classes.Members(edge.From) {
			for _, b := range classes.Members(edge.To) {
				if a != b {
					w.plain = append(w.plain, lshshard.Edge{From: a, Link: lshshard.Link{To: b, Kind: edge.Kind, Weight: edge.Weight}})
				}
			}
		}
	}
	w.graph.Reader = gindex.Build(slices.Clone(w.stored))
	return w
}

func randomRelation(rng *rand.Rand) (relation gindex.Relation) {
	for _, kind := range []lshshard.Kind{lshshard.Jaccard, lshshard.Overlap, lshshard.PKFK} {
		relation[kind].On, relation[kind].Min = rng.IntN(3) > 0, lshshard.Weight(2500*rng.IntN(3))
	}
	return relation
}

func follows(relation gindex.Relation, edge lshshard.Edge) bool {
	return relation[edge.Kind].On && edge.Weight >= relation[edge.Kind].Min
}

func (w *world) allPaths(q gindex.PathQuery, sofar []lshshard.Edge) (paths [][]lshshard.Edge) {
	table := w.graph.Catalog.TableOf
	for _, edge := range w.plain {
		continues := slices.Contains(q.From, edge.From)
		if len(sofar) > 0 {
			last := sofar[len(sofar)-1].To
			continues = last == edge.From || q.Tables && table(last) == table(edge.From)
		}
		path := append(slices.Clone(sofar), edge)
		if !continues || !follows(q.Relation, edge) || slices.ContainsFunc(path, func(e lshshard.Edge) bool { return table(e.From) == table(edge.To) }) {
			continue
		}
		if slices.Contains(q.To, edge.To) {
			paths = append(paths, path)
		}
		if len(path) < q.Hops {
			paths = append(paths, w.allPaths(q, path)...)
		}
	}
	return paths
}

// rank orders paths shortest first, then most certain.
func rank(path []lshshard.Edge) float64 {
	certainty := 1.0
	for _, edge := range path {
		certainty *= edge.Weight.Float()
	}
	return float64(len(path)) - certainty/2
}

func spell[T any](items []T) []string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = fmt.Sprint(item)
	}
	slices.Sort(spelled)
	return spelled
}

type countingReader struct {
	gindex.Reader
	calls int
}

func (r *countingReader) Neighbours(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
	r.calls++
	return r.Reader.Neighbours(ctx, request)
}

func TestPathsAgreeWithBruteForce(t *testing.T) {
	total := 0
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 1))
		w := randomWorld(rng)
		reader := &countingReader{Reader: w.graph.Reader}
		w.graph.Reader = reader
		ends := func() []lshshard.Node {
			return []lshshard.Node{rng.Uint32N(w.graph.Catalog.ColumnCount()), rng.Uint32N(w.graph.Catalog.ColumnCount())}
		}
		q := gindex.PathQuery{From: ends(), To: ends(), Tables: rng.IntN(2) == 0, Relation: randomRelation(rng), Hops: 1 + rng.IntN(4), Limit: []int{3, 20, 1 << 20}[rng.IntN(3)]}
		want := w.allPaths(q, nil)
		slices.SortFunc(want, func(a, b []lshshard.Edge) int { return cmp.Compare(rank(a), rank(b)) })
		got, err := w.graph.Paths(t.Context(), q)
		if err != nil || len(got.Paths) != min(len(want), q.Limit) || got.Truncated != (len(want) > q.Limit) || reader.calls > q.Hops {
			t.Fatalf("seed %d: %d paths of %d, truncated %v, %d calls, error %v", seed, len(got.Paths), len(want), got.Truncated, reader.calls, err)
		}
		known := spell(want)
		for i, path := range got.Paths {
			if _, real := slices.BinarySearch(known, fmt.Sprint(path)); !real || math.Abs(rank(path)-rank(want[i])) > 1e-9 {
				t.Fatalf("seed %d: path %d is %v, want one like %v", seed, i, path, want[i])
			}
		}
		if len(slices.Compact(spell(got.Paths))) != len(got.Paths) {
			t.Fatalf("seed %d: a path is listed twice", seed)
		}
		total += len(got.Paths)
	}
	if total < 1000 {
		t.Fatalf("only %d paths were compared", total)
	}
}

func TestExpandSpellsOutClasses(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 2))
		w, relation := randomWorld(rng), randomRelation(rng)
		columns := []lshshard.Node{0, 2}
		want := slices.DeleteFunc(w.plain, func(e lshshard.Edge) bool { return !follows(relation, e) || !slices.Contains(columns, e.From) })
		var got []lshshard.Edge
		err := w.graph.Expand(t.Context(), columns, relation, func(e lshshard.Edge) error { got = append(got, e); return nil })
		if err != nil || !slices.Equal(spell(got), spell(want)) {
			t.Fatalf("seed %d: got %v, want %v, error %v", seed, got, want, err)
		}
	}
}

func TestCancelledSearchStops(t *testing.T) {
	w := randomWorld(rand.New(rand.NewPCG(1, 3)))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.graph.Paths(ctx, gindex.PathQuery{From: []lshshard.Node{0}, To: []lshshard.Node{2}, Hops: 3, Limit: 9}); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v", err)
	}
}

func TestPartitionSurvivesEncoding(t *testing.T) {
	w := randomWorld(rand.New(rand.NewPCG(1, 4)))
	built := gindex.Build(w.stored)
	encoded := gindex.Encode([]byte{0}, w.stored)[1:] // off its alignment
	opened, err := gindex.Open(encoded)
	if err != nil || len(encoded) != built.Size() {
		t.Fatal(err, len(encoded), built.Size())
	}
	for _, edge := range w.stored {
		if !slices.Contains(opened.Row(edge.From, gindex.KindsOf(edge.Kind)), edge.Link) {
			t.Fatalf("lost %v", edge)
		}
	}
	for cut := range len(encoded) {
		if _, err := gindex.Open(encoded[:cut]); err == nil {
			t.Fatalf("opened the first %d bytes", cut)
		}
	}
}

// pair is two holders of a whole graph, either of which can fail.
type pair struct {
	whole    gindex.Reader
	failures map[string]error
	calls    atomic.Int32
}

func (p *pair) Of(partition int) []string { return [][]string{{"a", "b"}, {"b", "a"}}[partition%2] }

func (p *pair) Rows(ctx context.Context, member string, _ []uint32, request gindex.Request) ([][]lshshard.Link, error) {
	p.calls.Add(1)
	answer, _ := p.whole.Neighbours(ctx, request)
	return answer.Links, p.failures[member]
}

func TestScatterFallsBackAndNamesWhatItLacks(t *testing.T) {
	w := randomWorld(rand.New(rand.NewPCG(1, 5)))
	request := gindex.Request{Kinds: gindex.KindsOf(lshshard.PKFK)}
	for column := range w.graph.Catalog.ColumnCount() {
		request.Nodes = append(request.Nodes, column)
	}
	want, _ := w.graph.Reader.Neighbours(t.Context(), request)
	down := errors.New("down")
	ask := func(failures map[string]error) (gindex.Adjacency, int32, error) {
		holders := &pair{whole: w.graph.Reader, failures: failures}
		got, err := (&gindex.Scatter{PartitionOf: w.graph.Classes.PartitionOf, Own: new(gindex.Partitions), Holders: holders}).Neighbours(t.Context(), request)
		return got, holders.calls.Load(), err
	}
	if got, calls, err := ask(nil); err != nil || calls != 2 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("both up: %d calls, %v, %v", calls, got, err)
	}
	if got, calls, err := ask(map[string]error{"a": down}); err != nil || calls != 3 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("one down: %d calls, %v, %v", calls, got, err)
	}
	if got, _, err := ask(map[string]error{"a": down, "b": down}); err != nil || !slices.Equal(got.Missing, []string{"a", "b"}) {
		t.Errorf("both down: %v, %v", got.Missing, err)
	}
	if _, _, err := ask(map[string]error{"a": down, "b": gindex.ErrExpired}); !errors.Is(err, gindex.ErrExpired) {
		t.Errorf("expired: %v", err)
	}
}
