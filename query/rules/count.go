package rules

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// pairBytes is the memory for one combination of values: its tally, its group's, and room for the maps to grow.
const pairBytes = 96

// pair is the identities of a row's determining values, and of its determined one.
type pair struct{ from, to uint64 }

// tally is how many rows have a pair, and the first of them.
type tally struct{ rows, first int32 }

// suspect is a pair that breaks a dependency, and the value that its group usually has.
type suspect struct {
	pair
	usual uint64
}

// bound is a rule with the places and types of its columns in a read.
type bound struct {
	places []int
	types  []catalog.Type
}

// bind adds the columns that a selection lacks.
func (t Table) bind(columns []string, selection *[]string) (b bound) {
	for _, name := range columns {
		if !slices.Contains(*selection, name) {
			*selection = append(*selection, name)
		}
		b.places, b.types = append(b.places, slices.Index(*selection, name)), append(b.types, t.Columns[t.index(name)].Type)
	}
	return b
}

// pairOf is not ok for a row with a null, which breaks no rule.
func (b bound) pairOf(batch *source.Batch, row int) (p pair, ok bool) {
	for i, place := range b.places {
		cell := batch.Cell(row, place)
		switch {
		case len(cell) == 0:
			return p, false
		case i < len(b.places)-1:
			p.from = identity(cell, b.types[i], p.from)
		default:
			p.to = identity(cell, b.types[i], 0)
		}
	}
	return p, true
}

func (b bound) order(batch *source.Batch, row int) (int, bool) {
	return compareCells(batch.Cell(row, b.places[0]), batch.Cell(row, b.places[1]), b.types[0], b.types[1])
}

// counter counts one rule.
type counter struct {
	bound
	*Counted
	pairs map[pair]tally
	// ceiling is the highest identity of the groups that are counted. It falls when memory runs short.
	ceiling uint64
}

// Count reads a table once, and counts the rows that break each rule. A dependency is broken by the rows that differ from
// the commonest value of their group. If its groups do not fit in memory, an even sample of them is counted, each in full.
func Count(ctx context.Context, table Table, rules []catalog.Rule) ([]Counted, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	counted, counters := make([]Counted, len(rules)), make([]*counter, len(rules))
	var selection []string
	for i, rule := range rules {
		if err := table.Check(rule); err != nil {
			return nil, err
		}
		counted[i].Rule = rule
		counters[i] = &counter{table.bind(rule.Columns, &selection), &counted[i], map[pair]tally{}, math.MaxUint64}
	}
	room, number := int(table.MemoryBytes/pairBytes), int32(0)
	cut, err := table.scan(ctx, selection, func(batch *source.Batch, row int) bool {
		number++
		for _, c := range counters {
			room -= c.add(batch, row, number)
		}
		for room < 0 {
			room += slices.MaxFunc(counters, func(a, b *counter) int { return len(a.pairs) - len(b.pairs) }).thin()
		}
		return true
	})
	for _, c := range counters {
		c.conclude()
		c.Sampled = cut || c.ceiling < math.MaxUint64
	}
	return counted, err
}

// add returns how many pairs are new.
func (c *counter) add(batch *source.Batch, row int, number int32) (added int) {
	if c.Kind == catalog.Order {
		if order, ok := c.order(batch, row); ok {
			c.Rows++
			c.Violations += int64(max(order, 0))
		}
		return 0
	}
	p, ok := c.pairOf(batch, row)
	if !ok || p.from >= c.ceiling {
		return 0
	}
	t, known := c.pairs[p]
	if !known {
		t.first, added = number, 1
	}
	t.rows++
	c.pairs[p] = t
	return added
}

// thin gives up half of the groups, and returns how many pairs that frees.
func (c *counter) thin() int {
	c.ceiling /= 2
	before, kept := len(c.pairs), map[pair]tally{} // a map never shrinks
	for p, t := range c.pairs {
		if p.from < c.ceiling {
			kept[p] = t
		}
	}
	c.pairs = kept
	return before - len(kept)
}

// conclude finds each group's usual value: the commonest, or else the first.
func (c *counter) conclude() {
	type choice struct {
		to uint64
		tally
	}
	usual := map[uint64]choice{}
	for p, t := range c.pairs {
		if best := usual[p.from].tally; cmp.Or(t.rows-best.rows, best.first-t.first) > 0 {
			usual[p.from] = choice{p.to, t}
		}
		c.Rows += int64(t.rows)
	}
	maps.DeleteFunc(c.pairs, func(p pair, _ tally) bool { return usual[p.from].to == p.to })
	for i, p := range slices.SortedFunc(maps.Keys(c.pairs), func(a, b pair) int { return int(c.pairs[a].first - c.pairs[b].first) }) {
		if c.Violations += int64(c.pairs[p].rows); i < MaxExamples {
			c.suspects = append(c.suspects, suspect{p, usual[p.from].to})
		}
	}
	c.pairs = nil
}
