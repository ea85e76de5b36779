package sketch

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/profile/catalog"
)

func TestTupleAgreesWithASet(t *testing.T) {
	for _, c := range []struct {
		distinct, repeats, ofOne int
		tolerance                float64
	}{{0, 1, 0, 0}, {500, 3, 0, 0}, {countedTuples, 3, 0, 0}, {150_000, 1, 0, 0.0001}, {80_000, 2, 0, 0.03}, {80_000, 1, 80_000, 0.03}} {
		var tuple Tuple
		set := map[uint64]bool{}
		for range c.repeats {
			rng := rand.New(rand.NewPCG(1, 2))
			for range c.distinct {
				hash := rng.Uint64()
				set[hash] = true
				tuple.Add(hash)
			}
		}
		for range c.ofOne {
			set[math.MaxUint64] = true
			tuple.Add(math.MaxUint64)
		}
		got, sorted := tuple.Finish(nil), slices.Sorted(maps.Keys(set))
		if !slices.Equal(got.Sample, sorted[:min(len(sorted), catalog.TupleSampleSize)]) {
			t.Errorf("%+v: the sample is not the smallest hashes", c)
		}
		if got.Rows != int64(c.distinct*c.repeats+c.ofOne) || math.Abs(float64(got.Distinct)-float64(len(set))) > c.tolerance*float64(len(set)) {
			t.Errorf("%+v: %d rows, %d distinct", c, got.Rows, got.Distinct)
		}
	}
}
