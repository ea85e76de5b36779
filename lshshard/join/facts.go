package join

import (
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// minKeyUniqueness lets a key repeat a few values, as exported and hand-kept tables do.
	minKeyUniqueness = 0.9
	// minRangeDistinct is the size from which a column's range is shared. Smaller ranges are never read, so that
	// a column scores the same at its own site and elsewhere.
	minRangeDistinct = 20
	// meaningfulShare of a folder's columns, with a familiar word in their names, show that its names have meaning.
	meaningfulShare = 0.1
	// A prefix such as ps_ marks a table if it has at most longestPrefix letters and fewestPrefixed or more columns all have it.
	longestPrefix, fewestPrefixed = 3, 3
)

// domain says how easily a key holds an unrelated column's values by chance.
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
	folder            uint32 // a source, or one of its folders or schemas
	position, width   int
	meaningful        bool // the names in its folder have meaning, so a name that does not point at a key counts against the join
	nameless          bool // it has no name, though others in its table have
	domain            domain
	primary           bool    // the declared primary key, or else the first column that could be one
	secondary         bool    // neither primary nor named as an identifier, so perhaps unique by accident
	outranked         bool    // a secondary column of a table that has a named identifier
	described         bool    // its table has a second key of text, as a table of things with names has
	ownName           float64 // how clearly it is named after its own table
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
	places := map[catalog.TableID]uint32{}
	placeOf := func(id catalog.TableID, prefix string) uint32 {
		id.Table = prefix
		if _, known := places[id]; !known {
			places[id] = uint32(len(places))
		}
		return places[id]
	}
	for t, table := range cat.Tables {
		stem := names.TableStem(table.ID.Table)
		source := placeOf(table.ID, "")
		folder := placeOf(table.ID, table.ID.Table[:max(strings.LastIndex(table.ID.Table, stem), 0)])
		tableLabel, primary := labelOf(stem), PrimaryColumn(table)
		first, prefix := len(all), prefixOf(table)
		for i := range table.Columns {
			c := column{
				Column: &table.Columns[i], label: labelOf(table.Columns[i].Name), tableLabel: tableLabel,
				table: uint32(t), source: source, folder: folder, position: i, primary: i == primary,
			}
			c.width = len(table.Columns)
			if bare := labelOf(c.Name[len(prefix):]); len(bare.subject) > 0 {
				c.label = bare
			}
			c.secondary = !c.primary && !c.label.identifier
			c.domain = domainOf(c.Column)
			c.ownName = c.label.mentions(tableLabel)
			if c.label.title || c.label.identifier && len(c.label.subject) == 0 {
				c.ownName = 1
			}
			all = append(all, c)
		}
		if slices.ContainsFunc(all[first:], func(c column) bool { return !c.label.blank() }) {
			for i := first; i < len(all); i++ {
				all[i].nameless = all[i].label.blank()
			}
		}
		if primary >= 0 {
			rankKeys(all[first:], &all[first+primary])
		}
	}
	all.markMeaningful(len(places))
	return all
}

// prefixOf returns the short prefix that all of a table's columns have, or "".
func prefixOf(table *catalog.Table) string {
	if len(table.Columns) < fewestPrefixed {
		return ""
	}
	first := table.Columns[0].Name
	prefix := first[:strings.IndexByte(first, '_')+1]
	if len(prefix) > longestPrefix+1 || isIdentifierWord(strings.ToLower(strings.TrimSuffix(prefix, "_"))) ||
		slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return !strings.HasPrefix(c.Name, prefix) }) {
		return ""
	}
	return prefix
}

func (all facts) markMeaningful(folders int) {
	columns, familiar := make([]float64, folders), make([]float64, folders)
	for i := range all {
		columns[all[i].folder]++
		familiar[all[i].folder] += when(all[i].label.familiar, 1)
	}
	for i := range all {
		all[i].meaningful = familiar[all[i].folder] >= meaningfulShare*columns[all[i].folder]
	}
}

// hasMeaningfulName reports whether the column's name says what it holds.
func (c *column) hasMeaningfulName() bool { return c.meaningful && !c.label.blank() }

// isCopyOf reports the same key in two tables of one layout.
func (c *column) isCopyOf(other *column) bool {
	return c.Name == other.Name && c.width == other.width && c.Distinct == other.Distinct && c.Content == other.Content &&
		(c.label.phrase != "" || c.tableLabel.mentions(other.tableLabel) > 0)
}

// rankKeys compares a table's keys with its primary one.
func rankKeys(columns []column, primary *column) {
	textKeys := 0
	for i := range columns {
		textKeys += int(when(columns[i].isTextKey(), 1))
	}
	for i := range columns {
		c := &columns[i]
		// A name followed by its short code: other tables use either.
		if i == primary.position+1 && primary.isTextKey() && c.isTextKey() && isUnique(c.Column) && c.MeanLength < primary.MeanLength {
			c.primary, c.secondary = true, false
		}
		c.outranked = c.secondary && primary.label.identifier
		c.described = textKeys > int(when(c.isTextKey(), 1))
	}
}

func (c *column) isTextKey() bool { return c.Type == catalog.Text && isKey(c.Column) }

// PrimaryColumn returns the position of the column that identifies a table's rows, or -1.
func PrimaryColumn(table *catalog.Table) int {
	if len(table.PrimaryKey) == 1 {
		return slices.IndexFunc(table.Columns, func(c catalog.Column) bool { return c.Name == table.PrimaryKey[0] })
	}
	for i := range table.Columns {
		// Far into a table, a column that is only nearly unique is a measurement.
		if c := &table.Columns[i]; isKey(c) && c.Nulls == 0 && (i == 0 || isUnique(c)) {
			return i
		}
	}
	return -1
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
