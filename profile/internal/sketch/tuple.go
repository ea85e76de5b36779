package sketch

import (
	"cmp"
	"math"
	"slices"

	"aurum/profile/catalog"
)

const (
	// countedTuples is how many of its smallest hashes a Tuple counts. Up to it, the distinct count is exact.
	countedTuples = 1 << 15
	// recentTuples sizes the table that spares most repeats a sort.
	recentTuples = 1 << 12
	// densityError is four standard errors of an estimate from countedTuples hashes.
	densityError = 0.022
)

// Tuple gathers the hashes of combinations of values, in bounded memory. The zero value is ready.
type Tuple struct {
	rows     int64
	smallest []counted
	cut      bool // hashes above limit have been dropped
	limit    uint64
	recent   [recentTuples]uint16 // where in smallest a hash may be already
}

type counted struct {
	hash uint64
	rows int64
}

// Add takes in one row's hash.
func (t *Tuple) Add(hash uint64) {
	if t.rows++; t.cut && hash > t.limit {
		return
	}
	at := &t.recent[hash%recentTuples]
	if int(*at) < len(t.smallest) && t.smallest[*at].hash == hash {
		t.smallest[*at].rows++
		return
	}
	*at = uint16(len(t.smallest))
	if t.smallest = append(t.smallest, counted{hash, 1}); len(t.smallest) >= 2*countedTuples {
		t.compact()
	}
}

func (t *Tuple) compact() {
	slices.SortFunc(t.smallest, func(a, b counted) int { return cmp.Compare(a.hash, b.hash) })
	kept := t.smallest[:0]
	for _, c := range t.smallest {
		if last := len(kept) - 1; last >= 0 && kept[last].hash == c.hash {
			kept[last].rows += c.rows
		} else {
			kept = append(kept, c)
		}
	}
	if t.smallest = kept; len(kept) > countedTuples {
		t.smallest, t.cut, t.limit = kept[:countedTuples], true, kept[countedTuples-1].hash
	}
}

// Finish returns the signature.
func (t *Tuple) Finish(columns []string) catalog.Tuple {
	t.compact()
	tuple := catalog.Tuple{Columns: columns, Rows: t.rows, Distinct: t.distinct()}
	for _, c := range t.smallest[:min(len(t.smallest), catalog.TupleSampleSize)] {
		tuple.Sample = append(tuple.Sample, c.hash)
	}
	return tuple
}

// distinct prefers the estimate from repeats, which is exact for a key, unless it has missed a very common value.
func (t *Tuple) distinct() int64 {
	if !t.cut {
		return int64(len(t.smallest))
	}
	var rows int64
	for _, c := range t.smallest {
		rows += c.rows
	}
	byRepeats := float64(t.rows) * (countedTuples / float64(rows))
	byDensity := (countedTuples - 1) / (float64(t.limit) / math.MaxUint64)
	if math.Abs(byRepeats-byDensity) <= densityError*byDensity {
		return int64(byRepeats)
	}
	return min(int64(byDensity), t.rows)
}
