package relational

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSpreadPutsOneRunInEachStratum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(2000) {
		length := 1 + random.Uint64N(math.MaxUint64>>random.UintN(64))
		count := 1 + random.Uint64N(min(length, 300))
		width := 1 + random.Uint64N(length/count)
		starts, free := Spread(length, count, width, seed), uint64(0)
		for i, start := range starts {
			if start < free || start > length-width || length-start > (count-uint64(i))*(length/count)+length%count {
				t.Fatalf("%d runs of %d in %d: run %d starts at %d", count, width, length, i, start)
			}
			free = start + width
		}
	}
}
