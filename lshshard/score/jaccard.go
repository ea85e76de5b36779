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

// valueSet is the little that a comparison needs of a column, so that many fit in a cache.
type valueSet struct {
	sample   []uint64
	distinct int64
}

type valueSets []valueSet

func newValueSets(columns []*catalog.Column) valueSets {
	sets := make(valueSets, len(columns))
	for i, column := range columns {
		sets[i] = valueSet{column.Sample, column.Distinct}
	}
	return sets
}

func (valueSets) Bands() int { return jaccardBands }

func (s valueSets) Keys(class uint32, keys []uint64) { minHashKeys(s[class].sample, jaccardRows, keys) }

func (s valueSets) Weight(a, b uint32) lshshard.Weight {
	first, second := s[min(a, b)], s[max(a, b)]
	if float64(min(first.distinct, second.distinct)) < LeastJaccard*float64(max(first.distinct, second.distinct)) {
		return 0
	}
	return edgeWeight(jaccard(first, second), LeastJaccard)
}

// jaccard is exact when both samples hold all of their column's values, and an estimate otherwise.
func jaccard(a, b valueSet) float64 {
	if len(a.sample) == 0 || len(b.sample) == 0 {
		return 0
	}
	limit := min(knownUpTo(a), knownUpTo(b))
	seenA, seenB := upTo(a.sample, limit), upTo(b.sample, limit)
	shared := countShared(seenA, seenB)
	if shared == 0 {
		return 0
	}
	sizeA, sizeB := max(int(a.distinct), len(a.sample)), max(int(b.distinct), len(b.sample))
	shared = likeliestShared(shared, len(seenA)-shared, len(seenB)-shared, sizeA, sizeB)
	return float64(shared) / float64(sizeA+sizeB-shared)
}

// knownUpTo returns the greatest hash below which the sample lacks nothing.
func knownUpTo(set valueSet) uint64 {
	if set.distinct <= int64(len(set.sample)) {
		return math.MaxUint64
	}
	return set.sample[len(set.sample)-1]
}

func upTo(sample []uint64, limit uint64) []uint64 {
	if limit == math.MaxUint64 || sample[len(sample)-1] <= limit {
		return sample
	}
	end, found := slices.BinarySearch(sample, limit)
	if found {
		end++
	}
	return sample[:end]
}

// countShared is written so that it compiles without branches, which hashes would make unpredictable.
// It merges from both ends at once, because each step of one merge must wait for the step before.
func countShared(a, b []uint64) int {
	i, j, lastA, lastB, steps := 0, 0, len(a)-1, len(b)-1, 0
	for ; i < lastA && j < lastB; steps += 2 {
		x, y, u, v := a[i], b[j], a[lastA], b[lastB]
		i += oneIf(x <= y)
		j += oneIf(y <= x)
		lastA -= oneIf(u >= v)
		lastB -= oneIf(v >= u)
	}
	for ; i <= lastA && j <= lastB; steps++ {
		x, y := a[i], b[j]
		i += oneIf(x <= y)
		j += oneIf(y <= x)
	}
	passed := len(a) - (lastA + 1 - i) + len(b) - (lastB + 1 - j)
	return passed - steps // a step passes two hashes only if they are equal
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
