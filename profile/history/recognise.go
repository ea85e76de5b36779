package history

import (
	"math"
	"slices"

	"aurum/profile/catalog"
)

const (
	// MinLikeness is the Jaccard of values from which something new is taken for something that vanished.
	MinLikeness = 0.7
	// minTelling is the number of distinct values from which content alone identifies a column.
	minTelling = 8
	// lookupHashes of each column find its candidates, unless more than crowded columns have the hash.
	lookupHashes = 8
	crowded      = 64

	unpaired = -1
)

// likeness estimates the Jaccard of two columns' values, from the smallest hashes of their union.
func likeness(a, b *catalog.Column) float64 {
	x, y, both, either := a.Sample, b.Sample, 0, 0
	for ; either < keptHashes && len(x)+len(y) > 0; either++ {
		switch {
		case len(y) == 0 || len(x) > 0 && x[0] < y[0]:
			x = x[1:]
		case len(x) == 0 || y[0] < x[0]:
			y = y[1:]
		default:
			x, y, both = x[1:], y[1:], both+1
		}
	}
	return float64(both) / float64(max(either, 1))
}

// telling is false for flags and counters, whose values many unrelated columns have.
func telling(column *catalog.Column) bool { return column.Distinct >= minTelling && !column.Dense }

// lookup finds numbered things by a few hashes of their columns, so that not all pairs are compared.
type lookup map[uint64][]int

func (l lookup) add(column *catalog.Column, number int) {
	for _, hash := range column.Sample[:min(len(column.Sample), lookupHashes)] {
		l[hash] = append(l[hash], number)
	}
}

func (l lookup) find(columns ...catalog.Column) (numbers []int) {
	for i := range columns {
		for _, hash := range columns[i].Sample[:min(len(columns[i].Sample), lookupHashes)] {
			if len(l[hash]) <= crowded {
				numbers = append(numbers, l[hash]...)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// match is a possible pair of something vanished and something new.
type match struct {
	was, is int
	score   float64
}

// mutual maps each new thing to a vanished one, where each is the other's only best. A tie is no evidence.
func mutual(matches []match) map[int]int {
	type top struct {
		score float64
		count int
	}
	raise := func(tops map[int]top, key int, score float64) {
		if best := tops[key]; score > best.score {
			tops[key] = top{score, 1}
		} else if score == best.score {
			tops[key] = top{score, best.count + 1}
		}
	}
	ofOld, ofNew := map[int]top{}, map[int]top{}
	for _, m := range matches {
		raise(ofOld, m.was, m.score)
		raise(ofNew, m.is, m.score)
	}
	pairs := map[int]int{}
	for _, m := range matches {
		if only := (top{m.score, 1}); ofOld[m.was] == only && ofNew[m.is] == only {
			pairs[m.is] = m.was
		}
	}
	return pairs
}

// pairColumns gives each column of after its position in before, by name and then by content, and lists the rest of before.
func pairColumns(before, after *catalog.Table) (origins, dropped []int) {
	positions, kept := map[string]int{}, map[int]bool{}
	for i := range before.Columns {
		positions[before.Columns[i].Name] = i
	}
	for i := range after.Columns {
		origin, found := positions[after.Columns[i].Name]
		if !found {
			origin = unpaired
		}
		origins, kept[origin] = append(origins, origin), true
	}
	for is, was := range mutual(columnMatches(before, after, origins, kept)) {
		origins[is], kept[was] = was, true
	}
	for i := range before.Columns {
		if !kept[i] {
			dropped = append(dropped, i)
		}
	}
	return origins, dropped
}

func columnMatches(before, after *catalog.Table, origins []int, kept map[int]bool) (matches []match) {
	vanished := lookup{}
	for i := range before.Columns {
		if !kept[i] {
			vanished.add(&before.Columns[i], i)
		}
	}
	for is, origin := range origins {
		if origin != unpaired {
			continue
		}
		column := &after.Columns[is]
		for _, was := range vanished.find(*column) {
			score := likeness(&before.Columns[was], column)
			inPlace := was == is || was > 0 && is > 0 && origins[is-1] == was-1
			if score < MinLikeness || !inPlace && !telling(column) {
				continue
			}
			if inPlace {
				score += 0.5 / keptHashes // less than one hash, so it only breaks a tie
			}
			matches = append(matches, match{was, is, score})
		}
	}
	return matches
}

// pairTables maps the position of each new table that is a vanished one to the position of that.
func pairTables(vanished, appeared []*catalog.Table) map[int]int {
	known := lookup{}
	for was, table := range vanished {
		for i := range table.Columns {
			known.add(&table.Columns[i], was)
		}
	}
	var matches []match
	for is, table := range appeared {
		for _, was := range known.find(table.Columns...) {
			if score := tableLikeness(vanished[was], table); score >= MinLikeness {
				matches = append(matches, match{was, is, score})
			}
		}
	}
	return mutual(matches)
}

// tableLikeness is the mean likeness of the columns, in which those with more values to tell them by weigh more.
// Tables of nothing but flags and counters must also have the same names and number of rows.
func tableLikeness(before, after *catalog.Table) float64 {
	weight := func(column *catalog.Column) float64 {
		if telling(column) {
			return math.Log2(float64(column.Distinct))
		}
		return float64(min(column.Distinct, 1))
	}
	sameName := func(a, b catalog.Column) bool { return a.Name == b.Name }
	told := before.Rows == after.Rows && slices.EqualFunc(before.Columns, after.Columns, sameName)
	origins, dropped := pairColumns(before, after)
	var alike, total float64
	for _, was := range dropped {
		total += weight(&before.Columns[was])
	}
	for is, was := range origins {
		column := &after.Columns[is]
		total += weight(column)
		if was != unpaired {
			alike += weight(column) * likeness(&before.Columns[was], column)
			told = told || telling(column)
		}
	}
	if !told {
		return 0
	}
	return alike / max(total, 1)
}
