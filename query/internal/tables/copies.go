package tables

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/snapshot"
)

const (
	// comparisons is how many pairs of tables one search compares, shared among the tables asked about.
	comparisons = 1 << 16
	// leastComparisons is the least share of one table.
	leastComparisons = 16
	// votesPerComparison is how many holders of similar columns are looked at, for each table that is compared.
	votesPerComparison = 16
)

// copies groups the tables that have the same signature, and finds the groups by their distinctive columns.
// A group has the number of its first table.
type copies struct {
	groupOf []uint32
	members map[uint32][]uint32
	holders map[lshshard.Node][]uint32 // a jaccard class → groups, ascending
}

// newCopies indexes a catalog in one pass.
func newCopies(cat *catalog.Catalog, classes *lshshard.Classes) *copies {
	c := &copies{groupOf: make([]uint32, len(cat.Tables)), members: map[uint32][]uint32{}, holders: map[lshshard.Node][]uint32{}}
	groups := map[xxh3.Uint128]uint32{}
	var described []byte
	for number, table := range cat.Tables {
		described = fmt.Append(described[:0], table.Rows)
		for i := range table.Columns {
			column := &table.Columns[i]
			described = fmt.Appendf(described, "%q%t%d,%d", column.Name, column.Withheld, column.Content, column.Nulls)
		}
		digest := xxh3.Hash128(described)
		group, known := groups[digest]
		if !known {
			group = uint32(number)
			groups[digest] = group
			c.addGroup(group, cat, classes)
		}
		c.groupOf[number], c.members[group] = group, append(c.members[group], uint32(number))
	}
	return c
}

func (c *copies) addGroup(group uint32, cat *catalog.Catalog, classes *lshshard.Classes) {
	for column, end := cat.ColumnsOf(group); column < end; column++ {
		class, has := classes.Of(lshshard.Jaccard, column)
		if holders := c.holders[class]; has && distinctive(cat.Column(column)) && (holders == nil || holders[len(holders)-1] != group) {
			c.holders[class] = append(holders, group)
		}
	}
}

// match is a table with its likeness to another.
type match struct {
	table uint32
	score float64
}

func compareMatches(a, b match) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.table, b.table))
}

// candidates returns up to limit other groups that hold columns like the table's, and whether there were more.
// The rarest columns vote first, and where many groups hold a column, only those nearest in the catalog get its vote.
func (c *copies) candidates(g *Comparer, table uint32, limit int) (best []match, cut bool) {
	var crowds [][]uint32
	for _, column := range g.Columns(table) {
		if !distinctive(g.Catalog.Column(column)) {
			continue
		}
		for _, link := range g.similarClasses(column) {
			if crowd := c.holders[link.To]; len(crowd) > 1 || len(crowd) == 1 && crowd[0] != c.groupOf[table] {
				crowds = append(crowds, crowd)
			}
		}
	}
	slices.SortStableFunc(crowds, func(a, b []uint32) int { return len(a) - len(b) })
	votes, left := map[uint32]float64{}, limit*votesPerComparison
	for _, crowd := range crowds {
		place, _ := slices.BinarySearch(crowd, table)
		size := min(len(crowd), 2*limit, left)
		start := min(max(place-size/2, 0), len(crowd)-size)
		for _, group := range crowd[start : start+size] {
			votes[group] += 1 / float64(len(crowd))
		}
		left, cut = left-size, cut || size < len(crowd)
	}
	delete(votes, c.groupOf[table])
	for group, score := range votes {
		best = append(best, match{group, score})
	}
	slices.SortFunc(best, compareMatches)
	return best[:min(len(best), limit)], cut || len(best) > limit
}

// nearGroups returns the groups that nearly copy a table, best first.
func (c *copies) nearGroups(ctx context.Context, g *Comparer, table uint32, limit int) (near []match, cut bool, err error) {
	candidates, cut := c.candidates(g, table, limit)
	for _, candidate := range candidates {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		if score := g.likeness(table, candidate.table, g.pair(table, candidate.table)); score > 0 {
			near = append(near, match{candidate.table, score})
		}
	}
	slices.SortFunc(near, compareMatches)
	return near, cut, ctx.Err()
}

// twin returns the first other table of a table's group, if their signatures are evidence of a copy.
func (c *copies) twin(g *Comparer, table uint32) (uint32, bool) {
	for _, other := range c.members[c.groupOf[table]] {
		if other != table {
			return other, g.likeness(table, other, g.pair(table, other)) > 0
		}
	}
	return 0, false
}

// AllCopies finds every table that has a copy or a near copy, each from the table most like it.
func (x *Index) AllCopies(ctx context.Context, r *snapshot.Reader) (findings []drs.Finding, err error) {
	c := x.copies()
	groups := slices.Sorted(maps.Keys(c.members))
	g, err := NewComparer(ctx, r, groups...)
	if err != nil {
		return nil, err
	}
	closest := map[uint32]match{}
	offer := func(group uint32, m match) {
		if held, known := closest[group]; !known || compareMatches(m, held) < 0 {
			closest[group] = m
		}
	}
	for _, group := range groups {
		near, _, err := c.nearGroups(ctx, g, group, max(leastComparisons, comparisons/len(groups)))
		if err != nil {
			return nil, err
		}
		for _, m := range near {
			offer(group, m)
			offer(m.table, match{group, m.score})
		}
	}
	for table, group := range c.groupOf {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if twin, found := c.twin(g, uint32(table)); found {
			findings = append(findings, g.copyFinding(twin, uint32(table)))
		} else if m, found := closest[group]; found {
			findings = append(findings, g.copyFinding(m.table, uint32(table)))
		}
	}
	return slices.DeleteFunc(findings, unlike), nil
}

func unlike(finding drs.Finding) bool { return finding.Weight == 0 }

// CopiesOf finds the copies and near copies of the tables, and reports whether some candidates were left out.
func (x *Index) CopiesOf(ctx context.Context, r *snapshot.Reader, tables ...uint32) (findings []drs.Finding, truncated bool, err error) {
	c := x.copies()
	g, err := NewComparer(ctx, r, tables...)
	if err != nil {
		return nil, false, err
	}
	asked := map[uint32][]uint32{} // by group
	for _, table := range tables {
		asked[c.groupOf[table]] = append(asked[c.groupOf[table]], table)
	}
	closest := map[uint32]match{} // for each group, the asked table of another group that is most like it
	for _, group := range slices.Sorted(maps.Keys(asked)) {
		table := asked[group][0]
		near, cut, err := c.nearGroups(ctx, g, table, max(leastComparisons, comparisons/len(asked)))
		if err != nil {
			return nil, false, err
		}
		truncated = truncated || cut
		for _, m := range near {
			if held, known := closest[m.table]; !known || m.score > held.score {
				closest[m.table] = match{table, m.score}
			}
		}
	}
	for number, group := range c.groupOf {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		table := uint32(number)
		if i := slices.IndexFunc(asked[group], func(other uint32) bool { return other != table }); i >= 0 {
			if _, found := c.twin(g, table); found {
				findings = append(findings, g.copyFinding(asked[group][i], table))
				continue
			}
		}
		if m, found := closest[group]; found {
			findings = append(findings, g.copyFinding(m.table, table))
		}
	}
	return slices.DeleteFunc(findings, unlike), truncated, nil
}
