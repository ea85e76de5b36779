package score

import (
	"math"
	"math/rand/v2"
	"testing"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

func TestCosineAgainstFloatingPoint(t *testing.T) {
	const vocabulary = 30
	random, holders := rand.New(rand.NewPCG(1, 1)), [vocabulary]uint32{}
	columns := []*catalog.Column{{}}
	for range 60 {
		column := &catalog.Column{}
		for word := range uint32(vocabulary) {
			if random.Uint32N(vocabulary) >= word {
				column.Terms = append(column.Terms, catalog.Term{Hash: word, Count: 1 + random.Uint32N(9)})
				holders[word]++
			}
		}
		columns = append(columns, column)
	}
	dot := func(a, b *catalog.Column) (sum float64) {
		for _, x := range a.Terms {
			for _, y := range b.Terms {
				if rarity := 1 + math.Log2(float64(coarse(uint32(len(columns))))/float64(min(coarseHolders(x.Hash, holders[x.Hash]), coarse(uint32(len(columns)))))); x.Hash == y.Hash {
					sum += (1 + math.Log2(float64(x.Count))) * (1 + math.Log2(float64(y.Count))) * rarity * rarity
				}
			}
		}
		return sum
	}
	vectors, edges := New(lshshard.Cosine, columns, NewRarity(columns)), 0
	for a, p := range columns {
		for b, q := range columns[:a] {
			want := dot(p, q) / math.Sqrt(max(1, dot(p, p)*dot(q, q)))
			got := float64(vectors.Weight(uint32(a), uint32(b))) / float64(lshshard.FullWeight)
			if got > 0 && math.Abs(got-want) > 0.02 || got == 0 && want > LeastCosine+0.02 {
				t.Errorf("columns %d and %d weigh %.3f, want %.3f", a, b, got, want)
			}
			edges += oneIf(got > 0)
		}
	}
	if edges < 100 {
		t.Errorf("only %d edges were checked", edges)
	}
}

func TestCoarseCountsAreNearAndSeldomMove(t *testing.T) {
	const words = 256
	for count := uint32(2); count < 5000; count++ {
		moved := 0
		for word := range uint32(words) {
			got := coarseHolders(word, count)
			if 3*got < 2*count || 2*got > 3*count {
				t.Fatalf("%d holders count as %d", count, got)
			}
			moved += oneIf(got != coarseHolders(word, count+1))
		}
		if count > 16 && moved > 1+2*words/int(count) {
			t.Fatalf("one more than %d holders moves %d of %d words", count, moved, words)
		}
	}
}
