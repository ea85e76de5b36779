package rules

import (
	"context"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// Example is a row that breaks a rule. Rows count from 1.
type Example struct {
	Row   int64
	Cells []string
	// Usual is, for a dependency, what the other rows of its group have.
	Usual string
}

// collector gathers the examples of one rule.
type collector struct {
	*Counted
	rule, shown bound
	groups      []uint64 // of the examples
	usual       map[uint64]string
}

// Illustrate reads the table until it has the first rows that break each rule, and adds them.
func Illustrate(ctx context.Context, table Table, counted []Counted) error {
	var selection []string
	var collectors []*collector
	for i := range counted {
		c := &counted[i]
		if c.Violations == 0 {
			continue
		}
		// A table's first columns most often say which row it is.
		for _, column := range table.Columns[:min(len(table.Columns), ContextColumns)] {
			if !slices.Contains(c.Columns, column.Name) && column.Type != catalog.Binary {
				c.Header = append(c.Header, column.Name)
			}
		}
		c.Header = append(c.Header, c.Columns...)
		collectors = append(collectors, &collector{Counted: c, rule: table.bind(c.Columns, &selection), shown: table.bind(c.Header, &selection), usual: map[uint64]string{}})
	}
	if len(collectors) == 0 {
		return nil
	}
	open, number := slices.Clone(collectors), int64(0)
	_, err := table.scan(ctx, selection, func(batch *source.Batch, row int) bool {
		number++
		open = slices.DeleteFunc(open, func(c *collector) bool { return c.look(batch, row, number) })
		return len(open) > 0
	})
	for _, c := range collectors {
		for i, group := range c.groups {
			c.Examples[i].Usual = c.usual[group]
		}
	}
	return err
}

// look reports whether the collector has all that it wants.
func (c *collector) look(batch *source.Batch, row int, number int64) (done bool) {
	wanted := int(min(c.Violations, MaxExamples))
	if c.Kind == catalog.Order {
		if order, ok := c.rule.order(batch, row); ok && order > 0 {
			c.take(batch, row, number)
		}
		return len(c.Examples) == wanted
	}
	p, ok := c.rule.pairOf(batch, row)
	for _, s := range c.suspects {
		if ok && p == s.pair && len(c.Examples) < wanted {
			c.take(batch, row, number)
			c.groups = append(c.groups, p.from)
		} else if ok && p == (pair{s.from, s.usual}) && c.usual[p.from] == "" {
			c.usual[p.from] = clipped(batch.Cell(row, c.rule.places[len(c.rule.places)-1]))
		}
	}
	return len(c.Examples) == wanted && !slices.ContainsFunc(c.groups, func(group uint64) bool { return c.usual[group] == "" })
}

func (c *collector) take(batch *source.Batch, row int, number int64) {
	example := Example{Row: number}
	for _, place := range c.shown.places {
		example.Cells = append(example.Cells, clipped(batch.Cell(row, place)))
	}
	c.Examples = append(c.Examples, example)
}

func clipped(cell []byte) string {
	if len(cell) > MaxCellBytes {
		return strings.ToValidUTF8(string(cell[:MaxCellBytes]), "") + "…"
	}
	return string(cell)
}
