package join

import (
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/names"
	"aurum/profile/share"
)

const (
	// minKeyUniqueness lets a key repeat a few values, as exported and hand-kept tables do.
	minKeyUniqueness = 0.9
	// meaningfulShare of a folder's columns, with a familiar word in their names, show that its names have meaning.
	meaningfulShare = 0.1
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
	Name              string // a form has its column's
	label, tableLabel *label
	labels            *labeller
	form              form.Form // under which its values are taken
	whole             uint32    // its number in the catalog
	table, source     uint32
	folder            uint32 // a source, or one of its folders or schemas
	position, width   int
	meaningful        bool // the names in its folder have meaning, so a name that does not point at a key counts against the join
	nameless          bool // it has no name, though others in its table have
	domain            domain
	joinable          bool
	key               bool    // others may refer to it
	primary           bool    // the declared primary key, or else the first column that could be one
	secondary         bool    // neither primary nor named as an identifier, so perhaps unique by accident
	outranked         bool    // another column of its table is primary, and named as an identifier
	described         bool    // its table has a second key of text, as a table of things with names has
	own               mention // what its name says of its own table
	namesTable        bool    // its folder has another table of just its name
}

// facts holds every column of a catalog, by number.
type facts []column

func newFacts(cat *catalog.Catalog) facts {
	forms := 0
	for c := range cat.ColumnCount() {
		forms += len(cat.Column(c).Forms)
	}
	all := make(facts, cat.ColumnCount(), int(cat.ColumnCount())+forms)
	places := map[catalog.TableID]uint32{}
	placeOf := func(id catalog.TableID, prefix string) uint32 {
		id.Table = prefix
		if _, known := places[id]; !known {
			places[id] = uint32(len(places))
		}
		return places[id]
	}
	tablesOf, sources := map[uint32][]uint32{}, make([]uint32, len(cat.Tables))
	for t, table := range cat.Tables {
		sources[t] = placeOf(table.ID, "")
		tablesOf[sources[t]] = append(tablesOf[sources[t]], uint32(t))
	}
	tokens, readers := tokenCache{}, map[uint32]*labeller{}
	for t, table := range cat.Tables {
		title, source := titles.Of(cat, uint32(t)), sources[t]
		if readers[source] == nil {
			readers[source] = &labeller{newVocabulary(cat, tablesOf[source], tokens), tokens, map[string]*label{}}
		}
		first, end := cat.ColumnsOf(uint32(t))
		shared := column{
			tableLabel: readers[source].tableLabel(title.words).sealed(), table: uint32(t), source: source, width: len(table.Columns),
			folder: placeOf(table.ID, title.folder),
		}
		shared.labels, shared.whole = readers[source], first
		describeColumns(all[first:end], table, shared, readers[source].columnLabels(table))
	}
	all.markMeaningful(len(places))
	all.markTableNames()
	return all
}

// labeller reads the column names of one source, each once.
type labeller struct {
	*vocabulary
	tokens tokenCache
	labels map[string]*label
}

func (r *labeller) of(name string) *label {
	if r.labels[name] == nil {
		r.labels[name] = r.columnLabel(r.tokens.of(name)).sealed()
	}
	return r.labels[name]
}

func (r *labeller) columnLabels(table *catalog.Table) []*label {
	written := make([]string, len(table.Columns))
	for i := range written {
		written[i] = table.Columns[i].Name
	}
	labels := make([]*label, len(written))
	for i, bare := range names.WithoutPrefix(written) {
		// In user_id and user_name, the prefix is the subject.
		if labels[i] = r.of(bare); bare != written[i] && (labels[i].phrase == "" || r.markers[strings.ToLower(strings.TrimSuffix(written[i], "_"+bare))]) {
			labels[i] = r.of(written[i])
		}
	}
	return labels
}

func describeColumns(columns []column, table *catalog.Table, shared column, labels []*label) {
	primary := PrimaryColumn(table)
	if first := table.Columns[:min(len(table.Columns), 1)]; len(first) > 0 && len(table.PrimaryKey) == 0 && isFractionalCode(&first[0], labels[0]) && first[0].Unique() {
		primary = 0
	}
	named := slices.ContainsFunc(labels, func(l *label) bool { return !l.blank() })
	for i := range columns {
		c := &columns[i]
		*c = shared
		c.Column, c.label, c.position, c.primary = &table.Columns[i], labels[i], i, i == primary
		c.Name, c.whole = c.Column.Name, c.whole+uint32(i)
		c.domain, c.nameless = domainOf(c.Column), named && c.label.blank()
		c.joinable = canJoin(c.Column) || isFractionalCode(c.Column, c.label)
		c.own = c.label.mentions(c.tableLabel, nil, nil)
		if c.label.title || c.label.identifier && c.label.phrase == "" {
			c.own = mention{naming: allOfIt}
		}
		// Every column of a single row is unique, so only its name can make one a key.
		if table.Rows == 1 && c.label.identifier && canJoin(c.Column) && c.own.naming >= headOfIt {
			c.key, c.primary = true, !slices.ContainsFunc(columns[:i], func(c column) bool { return c.primary })
		} else {
			c.key = c.joinable && c.Distinct > 1 && c.Uniqueness() >= minKeyUniqueness
		}
		c.secondary = !c.primary && !c.label.identifier
	}
	if primary >= 0 {
		rankKeys(columns, &columns[primary])
	}
}

func (all facts) markMeaningful(folders int) {
	columns, familiar := make([]float64, folders), make([]float64, folders)
	for i := range all {
		columns[all[i].folder]++
		familiar[all[i].folder] += is(all[i].label.familiar)
	}
	for i := range all {
		all[i].meaningful = familiar[all[i].folder] >= meaningfulShare*columns[all[i].folder]
	}
}

func (all facts) markTableNames() {
	type name struct {
		folder uint32
		phrase string
	}
	keyed := map[name]bool{}
	for i := range all {
		if c := &all[i]; c.primary && c.tableLabel.phrase != "" {
			keyed[name{c.folder, c.tableLabel.phrase}] = true
		}
	}
	for i := range all {
		c := &all[i]
		c.namesTable = keyed[name{c.folder, c.label.phrase}] && c.label.phrase != c.tableLabel.phrase
	}
}

// hasMeaningfulName reports whether the column's name says what it holds.
func (c *column) hasMeaningfulName() bool { return c.meaningful && !c.label.blank() }

// rankKeys compares a table's keys with its primary one.
func rankKeys(columns []column, primary *column) {
	textKeys := 0
	for i := range columns {
		textKeys += int(is(columns[i].isTextKey()))
	}
	for i := range columns {
		c := &columns[i]
		// A name followed by its short code: other tables use either.
		if i == primary.position+1 && primary.isTextKey() && c.isTextKey() && c.Unique() && c.length() < primary.length() {
			c.primary, c.secondary = true, false
		}
		c.outranked = !c.primary && primary.label.identifier
		c.described = textKeys > int(is(c.isTextKey()))
	}
}

func (c *column) isTextKey() bool { return c.Type == catalog.Text && c.key }

// PrimaryColumn returns the position of the column that identifies a table's rows, or -1.
func PrimaryColumn(table *catalog.Table) int {
	if len(table.PrimaryKey) == 1 {
		return slices.IndexFunc(table.Columns, func(c catalog.Column) bool { return c.Name == table.PrimaryKey[0] })
	}
	first := -1
	for i := range table.Columns {
		// Far into a table, a column that is only nearly unique is a measurement.
		c := &table.Columns[i]
		if !isKey(c) || c.Nulls > 0 || i > 0 && !c.Unique() {
			continue
		}
		// Some applications put a time of creation or a name before the id.
		if strings.EqualFold(c.Name, "id") {
			return i
		}
		if first < 0 {
			if first = i; slices.ContainsFunc(names.Tokens(c.Name), isIdentifierWord) {
				break
			}
		}
	}
	return first
}

func domainOf(c *catalog.Column) domain {
	low, high, known := rangeOf(c)
	switch {
	case c.Type.Temporal():
		return calendar
	case isPaddedCounter(c):
		return counter
	case c.Type != catalog.Integer:
		return textual
	case !c.Dense:
		return sparse
	case known && low > (high-low)/4:
		return offset
	}
	return counter
}

// isPaddedCounter reports codes such as 01 to 40, which hold other codes by chance as any counter does.
func isPaddedCounter(c *catalog.Column) bool {
	const leastDensity = 0.05
	return c.Type == catalog.Text && isDescribed(c) && len(c.Patterns) == 1 && strings.Trim(c.Patterns[0].Label, "9") == "" &&
		float64(c.Distinct) >= leastDensity*math.Pow10(c.MeanLength)
}

// isDescribed reports whether a column's range, length and patterns reach other sites. If not they are never read,
// so that it scores the same at its own site and elsewhere.
func isDescribed(c *catalog.Column) bool { return c.Distinct >= share.MinDescribed }

func rangeOf(c *catalog.Column) (low, high float64, known bool) {
	if !isDescribed(c) || len(c.Quantiles) != catalog.QuantileCount {
		return 0, 0, false
	}
	low, high = c.Quantiles[0], c.Quantiles[catalog.QuantileCount-1]
	return low, high, high > low && !math.IsInf(high-low, 0)
}

// length is the mean length of a value, or 0 if that is unknown.
func (c *column) length() float64 { return when(isDescribed(c.Column), float64(c.MeanLength)) }

// canJoin leaves out flags and fractions, whose values are equal only by chance.
func canJoin(c *catalog.Column) bool {
	return !c.Withheld && c.Distinct > 0 && c.Type != catalog.Boolean && c.Type != catalog.Number
}

// isFractionalCode reports codes such as 250.1, which only their name tells from measurements.
func isFractionalCode(c *catalog.Column, name *label) bool {
	return c.Type == catalog.Number && !c.Withheld && c.Distinct > 0 && name.identifier && !name.numbered && !name.measure
}

func isKey(c *catalog.Column) bool {
	return canJoin(c) && c.Distinct > 1 && c.Uniqueness() >= minKeyUniqueness
}
