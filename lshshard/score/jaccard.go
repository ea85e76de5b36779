package score

import (
	"math"
	"slices"
	"sort"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

const (
	// LeastJaccard is the least similarity of two sets of values that makes an edge.
	LeastJaccard = 0.5
	// These bands find 96% of the pairs at 0.5, and all but 1 in 20,000 at 0.7.
	jaccardBands, jaccardRows = 24, 3
)

type valueSets []*catalog.Column

func (valueSets) Bands() int { return jaccardBands }

func (s valueSets) Keys(class uint32, keys []uint64) { minHashKeys(s[class].Sample, jaccardRows, keys) }

func (s valueSets) Weight(a, b uint32) lshshard.Weight {
	first, second := s[min(a, b)], s[max(a, b)]
	if float64(min(first.Distinct, second.Distinct)) < LeastJaccard*float64(max(first.Distinct, second.Distinct)) {
		return 0
	}
	return edgeWeight(jaccard(first, second), LeastJaccard)
}

// jaccard is exact when both samples hold all of their column's values, and an estimate otherwise.
func jaccard(a, b *catalog.Column) float64 {
	if len(a.Sample) == 0 || len(b.Sample) == 0 {
		return 0
	}
	limit := min(knownUpTo(a), knownUpTo(b))
	seenA, seenB := upTo(a.Sample, limit), upTo(b.Sample, limit)
	shared := countShared(seenA, seenB)
	if shared == 0 {
		return 0
	}
	sizeA, sizeB := max(int(a.Distinct), len(a.Sample)), max(int(b.Distinct), len(b.Sample))
	shared = likeliestShared(shared, len(seenA)-shared, len(seenB)-shared, sizeA, sizeB)
	return float64(shared) / float64(sizeA+sizeB-shared)
}

// knownUpTo returns the greatest hash below which the sample lacks nothing.
func knownUpTo(column *catalog.Column) uint64 {
	if column.Distinct <= int64(len(column.Sample)) {
		return math.MaxUint64
	}
	return column.Sample[len(column.Sample)-1]
}

func upTo(sample []uint64, limit uint64) []uint64 {
	end, found := slices.BinarySearch(sample, limit)
	if found {
		end++
	}
	return sample[:end]
}

// countShared is written so that it compiles without branches, which hashes would make unpredictable.
func countShared(a, b []uint64) int {
	i, j, steps := 0, 0, 0
	for ; i < len(a) && j < len(b); steps++ {
		x, y := a[i], b[j]
		i += oneIf(x <= y)
		j += oneIf(y <= x)
	}
	return i + j - steps
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// likeliestShared is the maximum-likelihood size of an intersection, from a uniform sample of the union and the exact
// sizes of both sets. Unlike the sample's own ratio, it has next to no error when one set lies inside the other.
func likeliestShared(both, onlyA, onlyB, sizeA, sizeB int) int {
	most := min(sizeA-onlyA, sizeB-onlyB)
	return both + sort.Search(most-both, func(extra int) bool {
		shared := both + extra
		rising := float64(both)/float64(shared) + float64(both+onlyA+onlyB)/float64(sizeA+sizeB-shared)
		falling := float64(onlyA)/float64(sizeA-shared) + float64(onlyB)/float64(sizeB-shared)
		return rising <= falling
	})
}
