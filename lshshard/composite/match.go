package composite

import (
	"cmp"
	"fmt"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/form"
)

const (
	// minUniqueness is the least share of a key's rows that are distinct.
	minUniqueness = 0.99
	// minContained is the least share of a child's combinations that its key holds.
	minContained = 0.9
	// minWitnesses is how many of the child's combinations the two samples must be able to compare.
	minWitnesses = 8
	// containedSlack is how much less of the child a longer key may hold than a part of it, and still be preferred.
	containedSlack = 0.05
)

// Pair is a child column and the key column that it refers to.
type Pair struct{ Child, Key uint32 }

// Join is a reference of several columns, or of one under a condition. Its first pair is the most selective, and carries its edge.
type Join struct {
	Pairs    []Pair
	Declared bool
	// Contained is the share of the child's combinations in the key, and Covered the reverse. Zero is unmeasured.
	Contained, Covered     float64
	ChildUnique, KeyUnique bool
	Child, Key             Size
	Condition              *Condition
	// Forms follows Pairs, for a key that is one column on one side and two on the other.
	Forms []form.Pair
}

type match struct {
	candidate
	Join
}

// Match returns the polymorphic, the declared and the inferred joins. No two have the same first pair.
func Match(cat *catalog.Catalog, probes []*Probes, polymorphic []Join) ([]Join, error) {
	tuples := map[catalog.TableID][]catalog.Tuple{}
	for _, p := range probes {
		if p.Version != ProbesVersion {
			return nil, fmt.Errorf("composite probes of site %q: format version %d is not the supported version %d", p.Site, p.Version, ProbesVersion)
		}
		for _, t := range p.Tables {
			tuples[catalog.TableID{Site: p.Site, Source: t.Source, Table: t.Table}] = t.Tuples
		}
	}
	matches := map[catalog.TableID][]match{}
	var splits []Join
	for _, p := range probes {
		for _, t := range p.Tables {
			id := catalog.TableID{Site: p.Site, Source: t.Source, Table: t.Table}
			for _, r := range t.Splits {
				if j, found := measureSplit(cat, tuples, id, r); found {
					splits = append(splits, j)
				}
			}
			for _, r := range t.References {
				m, found := measure(cat, tuples, id, r)
				key := tupleOf(tuples[r.Parent], r.ParentColumns)
				if found && m.Contained >= minContained && needsAll(cat, m.key, key) && !hasUniquePart(key, tuples[r.Parent]) {
					matches[id] = append(matches[id], m)
				}
			}
		}
	}
	joins, taken, typed := slices.Clone(polymorphic), map[Pair]bool{}, map[uint32]bool{}
	for _, j := range polymorphic {
		taken[j.Pairs[0]], typed[j.Pairs[0].Child] = true, true
	}
	for _, table := range cat.Tables {
		for _, m := range choose(cat, declared(cat, tuples, table), matches[table.ID]) {
			// Two tables that point at the same things by type and id do not refer to each other.
			if !m.Declared && typed[m.Pairs[0].Child] {
				continue
			}
			// Two references to one parent may share their first pair, as a winner and a loser share a year.
			at := slices.IndexFunc(m.Pairs, func(p Pair) bool { return !taken[p] && p.Child != p.Key })
			if at >= 0 && !slices.ContainsFunc(m.Pairs, func(p Pair) bool { return taken[Pair{p.Key, p.Child}] }) {
				m.Pairs[0], m.Pairs[at] = m.Pairs[at], m.Pairs[0]
				joins, taken[m.Pairs[0]] = append(joins, m.Join), true
			}
		}
	}
	return append(joins, chooseSplits(splits, taken)...), nil
}

func tupleOf(tuples []catalog.Tuple, columns []string) *catalog.Tuple {
	if at := slices.IndexFunc(tuples, func(t catalog.Tuple) bool { return slices.Equal(t.Columns, columns) }); at >= 0 {
		return &tuples[at]
	}
	return nil
}

func measure(cat *catalog.Catalog, tuples map[catalog.TableID][]catalog.Tuple, table catalog.TableID, r Reference) (m match, found bool) {
	var childFound, keyFound bool
	m.child, childFound = numbersOf(cat, table, r.Columns)
	m.key, keyFound = numbersOf(cat, r.Parent, r.ParentColumns)
	if !childFound || !keyFound || len(m.child) != len(m.key) {
		return m, false
	}
	m.strength = r.Strength
	for i := range m.child {
		m.Pairs = append(m.Pairs, Pair{m.child[i], m.key[i]})
	}
	// A key within one table may pair a column with itself, which cannot carry an edge.
	selectivity := func(p Pair) int64 {
		if p.Child == p.Key {
			return -1
		}
		return cat.Column(p.Key).Distinct
	}
	slices.SortStableFunc(m.Pairs, func(a, b Pair) int { return cmp.Compare(selectivity(b), selectivity(a)) })
	m.weigh(tupleOf(tuples[table], r.Columns), tupleOf(tuples[r.Parent], r.ParentColumns))
	return m, selectivity(m.Pairs[0]) >= 0
}

// weigh compares the two sides' tuples, if both were read.
func (j *Join) weigh(child, key *catalog.Tuple) {
	if child == nil || key == nil || child.Distinct == 0 || key.Distinct == 0 {
		return
	}
	j.Child, j.Key = Size{child.Rows, child.Distinct}, Size{key.Rows, key.Distinct}
	j.ChildUnique, j.KeyUnique = child.Distinct == child.Rows, key.Distinct == key.Rows
	if held, witnesses := key.Holds(child.Sample); witnesses >= minWitnesses {
		j.Contained = float64(held) / float64(witnesses)
		j.Covered = min(1, j.Contained*float64(child.Distinct)/float64(key.Distinct))
	}
}

// needsAll reports whether a tuple is a key, and resolves most of the repeats that each of its columns has alone.
func needsAll(cat *catalog.Catalog, columns []uint32, key *catalog.Tuple) bool {
	uniqueness := float64(key.Distinct) / float64(key.Rows)
	return uniqueness >= minUniqueness && !slices.ContainsFunc(columns, func(column uint32) bool {
		return 1-cat.Column(column).Uniqueness() <= 2*(1-uniqueness)
	})
}

// hasUniquePart reports whether fewer of a key's columns are known to be unique.
func hasUniquePart(key *catalog.Tuple, others []catalog.Tuple) bool {
	return slices.ContainsFunc(others, func(part catalog.Tuple) bool {
		return len(part.Columns) < len(key.Columns) && part.Distinct == part.Rows &&
			!slices.ContainsFunc(part.Columns, func(name string) bool { return !slices.Contains(key.Columns, name) })
	})
}

func declared(cat *catalog.Catalog, tuples map[catalog.TableID][]catalog.Tuple, table *catalog.Table) (matches []match) {
	for _, foreign := range table.ForeignKeys {
		r := Reference{Columns: foreign.Columns, Parent: table.ID, ParentColumns: foreign.ParentColumns}
		r.Parent.Table = foreign.Parent
		if parent, found := cat.FindTable(r.Parent); found && len(r.ParentColumns) == 0 {
			r.ParentColumns = cat.Tables[parent].PrimaryKey
		}
		if m, found := measure(cat, tuples, table.ID, r); found {
			m.Declared, m.KeyUnique = true, true
			matches = append(matches, m)
		}
	}
	return matches
}

// within reports whether all of m's pairs are among those of other, which has more.
func (m match) within(other match) bool {
	return len(m.Pairs) < len(other.Pairs) && !slices.ContainsFunc(m.Pairs, func(p Pair) bool { return !slices.Contains(other.Pairs, p) })
}

// choose adds to a table's declared joins the best parent for each of its other references.
func choose(cat *catalog.Catalog, chosen, matches []match) []match {
	// A longer key is better than a part of it that is only nearly unique.
	whole := slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
		return slices.ContainsFunc(matches, func(other match) bool {
			return m.within(other) && !m.KeyUnique && other.Contained >= m.Contained-containedSlack
		})
	})
	slices.SortFunc(whole, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.rank(), a.rank()), compareCandidates(cat, a.candidate, b.candidate))
	})
	for _, m := range whole {
		if !slices.ContainsFunc(chosen, m.repeats) {
			chosen = append(chosen, m)
		}
	}
	return chosen
}

// repeats reports whether m is a better reference again: the columns of one are among the other's, or it needs
// the other's column and holds less well, or it is another key of the same parent.
func (m match) repeats(better match) bool {
	shared := 0
	for _, column := range m.child {
		if slices.Contains(better.child, column) {
			shared++
		}
	}
	return shared == min(len(m.child), len(better.child)) || shared > 0 && m.Contained < 1 && slices.Contains(better.child, m.Pairs[0].Child) ||
		slices.ContainsFunc(m.Pairs, func(p Pair) bool { return slices.Contains(better.Pairs, p) }) && !slices.Equal(m.key, better.key)
}

// rank ranks a table's matches: by containment first, then by the evidence of their columns, and their width.
func (m match) rank() float64 {
	return 100*m.Contained + float64(m.strength)/6 + 2*float64(len(m.Pairs)) + m.Covered
}
