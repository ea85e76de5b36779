package score

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// integers is a column of count consecutive values.
func integers(first, count int) *catalog.Column {
	hashes := make([]uint64, count)
	for i := range hashes {
		hashes[i] = Mix(Mix(uint64(first + i)))
	}
	slices.Sort(hashes)
	return &catalog.Column{Distinct: int64(count), Sample: hashes[:min(count, catalog.SampleSize)]}
}

func TestJaccardAgainstTrueSets(t *testing.T) {
	for _, c := range []struct {
		sizeA, sizeB, shared int
		meanError            float64
	}{{3, 4, 2, 0}, {256, 256, 200, 0}, {200, 300, 190, 0.01}, {1400, 2000, 1400, 0.001}, {2000, 2000, 1650, 0.03}, {500, 500, 0, 0}} {
		const trials = 100
		want, total := float64(c.shared)/float64(c.sizeA+c.sizeB-c.shared), 0.0
		for trial := range trials {
			first := trial * 10000
			sets := newValueSets([]*catalog.Column{integers(first, c.sizeA), integers(first+c.sizeA-c.shared, c.sizeB)})
			total += math.Abs(jaccard(sets[0], sets[1]) - want)
		}
		if total/trials > c.meanError {
			t.Errorf("%+v: the mean error is %.4f", c, total/trials)
		}
	}
}

func TestCountSharedAgainstASearch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 300 {
		var a, b []uint64
		want := 0
		for hash := range uint64(trial % 30) {
			side := random.IntN(3)
			if side != 0 {
				a = append(a, hash)
			}
			if side != 1 {
				b = append(b, hash)
			}
			want += oneIf(side == 2)
		}
		if got := countShared(a, b); got != want {
			t.Fatalf("trial %d: counted %d, want %d", trial, got, want)
		}
	}
}

func TestDifferentSetsNeverWeighOne(t *testing.T) {
	if got := newValueSets([]*catalog.Column{integers(0, 50000), integers(0, 50001)}).Weight(0, 1); got != lshshard.FullWeight-1 {
		t.Errorf("the weight is %d", got)
	}
}

func TestMinHashAgreesAsOftenAsJaccard(t *testing.T) {
	for _, size := range []int{3, 30, 3000} {
		const trials, bins = 400, 72
		agreed, a, b := 0, make([]uint64, bins), make([]uint64, bins)
		for trial := range trials {
			minHashKeys(integers(trial*10000, size).Sample, 1, a)
			minHashKeys(integers(trial*10000+size/3, size).Sample, 1, b)
			for bin := range bins {
				agreed += oneIf(a[bin] == b[bin])
			}
		}
		if share := float64(agreed) / (trials * bins); math.Abs(share-0.5) > 0.02 {
			t.Errorf("sets of %d with Jaccard 0.5 agree in %.3f of the bins", size, share)
		}
	}
}

func TestKolmogorovSmirnovAgainstAFineGrid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() *quantiles {
		var q quantiles
		for i := range q {
			q[i] = float64(random.IntN(12))
		}
		slices.Sort(q[:])
		return &q
	}
	for range 200 {
		p, q, want := draw(), draw(), 0.0
		for x := -1.0; x < 13; x += 1.0 / 256 {
			want = max(want, math.Abs(p.rank(p.skip(0, x), x)-q.rank(q.skip(0, x), x))/lastRank)
		}
		if got := kolmogorovSmirnov(p, q); math.Abs(got-want) > 0.001 || got != kolmogorovSmirnov(q, p) {
			t.Fatalf("%v and %v are %v apart, want %v", p, q, got, want)
		}
	}
}

func uniform(kind catalog.Type, least, greatest float64) *catalog.Column {
	column := &catalog.Column{Type: kind}
	for rank := range catalog.QuantileCount {
		share := float64(rank) / lastRank
		column.Quantiles = append(column.Quantiles, least*(1-share)+greatest*share)
	}
	return column
}

func TestRangeWeights(t *testing.T) {
	for name, c := range map[string]struct {
		a, b *catalog.Column
		want lshshard.Weight
	}{
		"nested":       {uniform(catalog.Integer, 0, 100), uniform(catalog.Number, 0, 80), 8000},
		"far":          {uniform(catalog.Integer, 0, 100), uniform(catalog.Integer, 0, 50), 0},
		"other family": {uniform(catalog.Integer, 0, 100), uniform(catalog.Date, 0, 99), 0},
		"points":       {uniform(catalog.Integer, 0, 0), uniform(catalog.Integer, 1, 1), 0},
		"huge":         {uniform(catalog.Number, -1e308, 1e308), uniform(catalog.Number, -1e308, 0.8e308), 9000},
	} {
		if got := newDistributions([]*catalog.Column{c.a, c.b}).Weight(0, 1); got != c.want {
			t.Errorf("%s: the weight is %d, want %d", name, got, c.want)
		}
	}
}
