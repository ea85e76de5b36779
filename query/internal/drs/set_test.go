package drs

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

const columnCount, classCount = 24, 5

func randomSet(random *rand.Rand, term string) *Set {
	var matches []Match
	for range random.IntN(12) {
		matches = append(matches, Match{random.Uint32N(columnCount), term, float64(1+random.IntN(4)) / 4})
	}
	return Lookup("search", Columns, matches)
}

func certainties(s *Set) map[uint32]float64 {
	all := map[uint32]float64{}
	for _, item := range s.Items {
		all[item.ID] = item.Certainty
	}
	return all
}

// weight links the columns of one class, and those of consecutive classes.
func weight(a, b uint32) lshshard.Weight {
	switch x, y := a%classCount, b%classCount; {
	case a != b && x == y:
		return lshshard.FullWeight
	case x+1 == y || y+1 == x:
		return lshshard.FullWeight / 2
	default:
		return 0
	}
}

func neighbours(input *Set) *Set {
	expansion := Expand(input, lshshard.Name, func(column uint32) (lshshard.Node, bool) { return column % classCount, true })
	var edges []lshshard.Edge
	for _, from := range expansion.Columns {
		for to := range uint32(columnCount) {
			if w := weight(from, to); w > 0 {
				edges = append(edges, lshshard.Edge{From: from, Link: lshshard.Link{To: to, Weight: w}})
			}
		}
	}
	return expansion.Finish("neighbours", edges)
}

// causes returns the input columns that an item's origins name.
func causes(s *Set, id uint32) []uint32 {
	var inputs []uint32
	for _, origin := range s.Origins(id) {
		inputs = append(append(inputs, origin.From), origin.Alike...)
	}
	slices.Sort(inputs)
	return slices.DeleteFunc(slices.Compact(inputs), func(input uint32) bool { return input == id })
}

func TestExpansionByClassAgreesWithAllPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		input := randomSet(random, "a")
		got, want, why := neighbours(input), map[uint32]float64{}, map[uint32][]uint32{}
		for _, from := range input.Items {
			for to := range uint32(columnCount) {
				if w := weight(from.ID, to); w > 0 {
					want[to], why[to] = max(want[to], from.Certainty*w.Float()), append(why[to], from.ID)
				}
			}
		}
		if !maps.Equal(certainties(got), want) {
			t.Fatalf("from %v: got %v, want %v", input.Items, got.Items, want)
		}
		for id := range want {
			if !slices.Equal(causes(got, id), why[id]) {
				t.Fatalf("from %v: %d is due to %v, want %v", input.Items, id, causes(got, id), why[id])
			}
		}
	}
}

func TestOperatorsAgreeWithMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		a, b := randomSet(random, "a"), randomSet(random, "b")
		inA, inB := certainties(a), certainties(b)
		either, both, only := certainties(b), map[uint32]float64{}, map[uint32]float64{}
		for id := range inA {
			if either[id] = max(inA[id], inB[id]); inB[id] > 0 {
				both[id] = either[id]
			} else {
				only[id] = inA[id]
			}
		}
		for got, want := range map[*Set]map[uint32]float64{Union(a, b): either, Intersection(a, b): both, Difference(a, b): only} {
			if !maps.Equal(certainties(got), want) {
				t.Fatalf("%v %s %v: got %v", a.Items, got.Primitive, b.Items, got.Items)
			}
		}
	}
}

func TestBestChainExplainsEveryCertainty(t *testing.T) {
	var tables []*catalog.Table
	for range columnCount / 3 {
		tables = append(tables, &catalog.Table{Columns: make([]catalog.Column, 3)})
	}
	c, random := catalog.New(tables), rand.New(rand.NewPCG(5, 6))
	for range 100 {
		near := Union(neighbours(randomSet(random, "a")), randomSet(random, "b"))
		set := Difference(neighbours(near.As(Tables, c).As(Columns, c)), randomSet(random, "excluded"))
		for _, item := range set.Items {
			lookup := set.BestChain(item.ID)[0]
			if product := lookup.Certainty * set.BestPath(item.ID).Certainty(); product != item.Certainty || lookup.Term != "a" && lookup.Term != "b" {
				t.Fatalf("%v has a chain of certainty %v from %q", item, product, lookup.Term)
			}
		}
	}
}
