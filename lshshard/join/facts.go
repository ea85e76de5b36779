package join

import (
	"math"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// minKeyUniqueness lets a key repeat a few values, as exported and hand-kept tables do.
	minKeyUniqueness = 0.9
	// minRangeDistinct is the size from which a column's range is shared. Smaller ranges are never read, so that
	// a column scores the same at its own site and elsewhere.
	minRangeDistinct = 20
)

// domain says how easily a key holds a stranger's values by chance.
type domain uint8

const (
	textual  domain = iota // hardly ever
	sparse                 // integers with wide gaps: only a few values at a time
	offset                 // a run of integers far from zero: those of the same magnitude
	counter                // 1, 2, 3…: every small count and every shorter counter
	calendar               // dates: any other date of the period
)

// column is a signature with what is derived from it once.
type column struct {
	*catalog.Column
	label, tableLabel *label
	table, source     uint32
	position          int
	domain            domain
	primary           bool    // the declared primary key, or else the first column that could be one
	home              float64 // how clearly it is named after its own table
}

// facts holds every column of a catalog, by number.
type facts []column

func newFacts(cat *catalog.Catalog) facts {
	all := make(facts, 0, cat.ColumnCount())
	labels := map[string]*label{}
	labelOf := func(name string) *label {
		if labels[name] == nil {
			labels[name] = newLabel(name)
		}
		return labels[name]
	}
	sources := map[catalog.TableID]uint32{}
	for t, table := range cat.Tables {
		sourceID := catalog.TableID{Site: table.ID.Site, Source: table.ID.Source}
		if _, known := sources[sourceID]; !known {
			sources[sourceID] = uint32(len(sources))
		}
		tableLabel, primary := labelOf(names.TableStem(table.ID.Table)), primaryColumn(table)
		for i := range table.Columns {
			c := column{
				Column: &table.Columns[i], label: labelOf(table.Columns[i].Name), tableLabel: tableLabel,
				table: uint32(t), source: sources[sourceID], position: i, primary: i == primary,
			}
			c.domain = domainOf(c.Column)
			c.home = c.label.mentions(tableLabel)
			if c.label.identifier && len(c.label.subject) == 0 {
				c.home = 1
			}
			all = append(all, c)
		}
	}
	return all
}

// primaryColumn returns the position of the column that identifies a table's rows, or -1.
func primaryColumn(table *catalog.Table) int {
	return slices.IndexFunc(table.Columns, func(c catalog.Column) bool {
		if len(table.PrimaryKey) == 1 {
			return c.Name == table.PrimaryKey[0]
		}
		return isKey(&c) && c.Nulls == 0
	})
}

func domainOf(c *catalog.Column) domain {
	low, high, known := rangeOf(c)
	switch {
	case c.Type.Temporal():
		return calendar
	case c.Type != catalog.Integer:
		return textual
	case !c.Dense:
		return sparse
	case known && low > (high-low)/4:
		return offset
	}
	return counter
}

func rangeOf(c *catalog.Column) (low, high float64, known bool) {
	if c.Distinct < minRangeDistinct || len(c.Quantiles) != catalog.QuantileCount {
		return 0, 0, false
	}
	low, high = c.Quantiles[0], c.Quantiles[catalog.QuantileCount-1]
	return low, high, high > low && !math.IsInf(high-low, 0)
}

// canJoin leaves out flags and fractions, whose values are equal only by chance.
func canJoin(c *catalog.Column) bool {
	return !c.Withheld && c.Distinct > 0 && c.Type != catalog.Boolean && c.Type != catalog.Number
}

func isKey(c *catalog.Column) bool {
	return canJoin(c) && c.Distinct > 1 && c.Uniqueness() >= minKeyUniqueness
}

func isUnique(c *catalog.Column) bool { return c.Values > 0 && c.Distinct == c.Values }
