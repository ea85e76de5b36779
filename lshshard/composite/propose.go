// Package composite finds keys of two or three columns. The catalog suggests candidates, each site reads its own
// tables among them again (Probe), and any member matches the sites' samples (Match) and makes edges (Merge).
package composite

import (
	"cmp"
	"slices"

	"aurum/profile/catalog"
)

const (
	// maxWidth is the most columns in an inferred key.
	maxWidth = 3
	// maxLinks is how many of their strongest links two tables combine.
	maxLinks = 10
	// maxPerWidth is how many pairs, and how many triples, two tables try.
	maxPerWidth = 3
	// maxTuplesPerTable bounds the work and memory of reading a table again.
	maxTuplesPerTable = 32
	// maxCandidatesPerKey bounds the candidates that lead into one table.
	maxCandidatesPerKey = 512
	// copyShare is the share of column names from which two tables are parts or versions of one.
	copyShare = 0.8
)

// candidate pairs child columns with key columns, in the order of the key's.
type candidate struct {
	child, key []uint32
	strength   int // the mean of its links, times six so that it is whole
}

func (c candidate) tables(cat *catalog.Catalog) (child, key *catalog.Table) {
	return cat.Tables[cat.TableOf(c.child[0])], cat.Tables[cat.TableOf(c.key[0])]
}

// compareCandidates is the total order of every cap. It looks at sites last.
func compareCandidates(cat *catalog.Catalog, a, b candidate) int {
	if order := cmp.Or(cmp.Compare(b.strength, a.strength), cmp.Compare(len(a.key), len(b.key))); order != 0 {
		return order
	}
	childA, keyA := a.tables(cat)
	childB, keyB := b.tables(cat)
	return cmp.Or(cmp.Compare(keyA.ID.Source, keyB.ID.Source), cmp.Compare(keyA.ID.Table, keyB.ID.Table),
		cmp.Compare(childA.ID.Source, childB.ID.Source), cmp.Compare(childA.ID.Table, childB.ID.Table),
		slices.Compare(a.key, b.key), slices.Compare(a.child, b.child))
}

// candidatesInto returns the best candidates whose key is in a table.
func (x *index) candidatesInto(key uint32) (found []candidate) {
	cat := x.cat
	for links := x.possibleLinks(key); len(links) > 0; {
		child, count := cat.TableOf(links[0].child), 1
		for count < len(links) && cat.TableOf(links[count].child) == child {
			count++
		}
		if child != key && links[0].child != links[count-1].child && !nearCopies(cat, child, key) {
			found = append(found, x.combine(links[:count])...)
		}
		links = links[count:]
	}
	slices.SortFunc(found, func(a, b candidate) int { return compareCandidates(cat, a, b) })
	return found[:min(len(found), maxCandidatesPerKey)]
}

// candidates returns, best first, those that are worth reading.
func (p *Proposed) candidates() []candidate {
	all := slices.Concat(p.found...)
	slices.SortFunc(all, func(a, b candidate) int { return compareCandidates(p.cat, a, b) })
	return withinBudget(p.cat, all)
}

func nearCopies(cat *catalog.Catalog, a, b uint32) bool {
	first, second := spellings.Of(cat, a).name, spellings.Of(cat, b).name
	if slices.Equal(first, second) {
		return true
	}
	shared, _ := (&catalog.Column{Sample: slices.Sorted(slices.Values(second))}).Holds(slices.Sorted(slices.Values(first)))
	return float64(shared) >= copyShare*float64(max(len(first), len(second)))
}

// combine returns the best pairs and triples of the links between two tables.
func (x *index) combine(possibleLinks []link) (best []candidate) {
	var links []link
	for _, l := range possibleLinks {
		if l.strength = x.strength(l); l.strength > 0 {
			links = append(links, l)
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.strength, a.strength) })
	links = links[:min(len(links), maxLinks)]
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(a.key, b.key) })
	var byWidth [maxWidth + 1][]candidate
	var extend func(c candidate, rest []link)
	extend = func(c candidate, rest []link) {
		if width := len(c.key); width > 1 && couldBeUnique(x.cat, c.key) {
			byWidth[width] = append(byWidth[width], candidate{c.child, c.key, c.strength * 6 / width})
		}
		for i, l := range rest {
			if len(c.key) < maxWidth && !slices.Contains(c.child, l.child) && !slices.Contains(c.key, l.key) {
				extend(candidate{append(slices.Clip(c.child), l.child), append(slices.Clip(c.key), l.key), c.strength + l.strength}, rest[i+1:])
			}
		}
	}
	extend(candidate{}, links)
	for _, found := range byWidth {
		slices.SortFunc(found, func(a, b candidate) int { return compareCandidates(x.cat, a, b) })
		best = append(best, found[:min(len(found), maxPerWidth)]...)
	}
	return best
}

func couldBeUnique(cat *catalog.Catalog, key []uint32) bool {
	combinations, rows := 1.0, cat.Column(key[0]).Values
	for _, column := range key {
		combinations, rows = combinations*float64(cat.Column(column).Distinct), min(rows, cat.Column(column).Values)
	}
	return rows >= minWitnesses && combinations >= minUniqueness*float64(rows)
}

// withinBudget keeps, in order, the candidates for whose tuples both tables have room.
func withinBudget(cat *catalog.Catalog, sorted []candidate) (kept []candidate) {
	tuples := map[uint32][][]uint32{}
	with := func(columns []uint32) [][]uint32 {
		held := tuples[cat.TableOf(columns[0])]
		if slices.ContainsFunc(held, func(other []uint32) bool { return slices.Equal(other, columns) }) {
			return held
		}
		return append(held, columns)
	}
	for _, c := range sorted {
		if child, key := with(c.child), with(c.key); max(len(child), len(key)) <= maxTuplesPerTable {
			tuples[cat.TableOf(c.child[0])], tuples[cat.TableOf(c.key[0])] = child, key
			kept = append(kept, c)
		}
	}
	return kept
}
