package composite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// firstHashCount is how many hashes of each column look for the columns that may hold it.
	firstHashCount = 4
	// maxCrowd is how many columns may share a hash or a name before it says nothing, in a source or in all.
	maxCrowd = 96
	// minIncluded is the least share of a child column's sample that a key column must hold.
	minIncluded = 0.7
	// minColumnWitnesses is how many sampled values must be comparable before they can refute a name.
	minColumnWitnesses = 3
	// maxGrowth is how many more distinct values a child column may have than its key column.
	maxGrowth = 1.25
	// amountUniqueness is the share of distinct values from which scattered integers are amounts, or a key alone.
	amountUniqueness = 0.9
)

// link is a child column that may lie in a key column.
type link struct {
	child, key uint32
	strength   int
}

// The parts of a link's strength.
const (
	byValues = 2
	byName   = 3
	byFilled = 1 // the parts of a key have no nulls
	byText   = 1 // chance explains shared text less than shared numbers and times
)

type posting struct {
	source uint64 // zero: every source
	hash   uint64
}

// spelling holds the hashes of a table's names.
type spelling struct {
	source, table uint64
	name          []uint64 // by position
	full          []uint64 // by position: its table's name and its own, as in order_id for orders.id
	posted        []posted
}

// posted is a hash under which a column is found: that of its name, or of one of its first values.
type posted struct {
	hash     uint64
	position uint32
}

var spellings = catalog.NewTrait(func(table *catalog.Table) *spelling {
	subject, written := "", make([]string, len(table.Columns))
	if tokens := names.Tokens(names.TableStem(table.ID.Table)); len(tokens) > 0 {
		subject = tokens[len(tokens)-1]
	}
	for i := range written {
		written[i] = table.Columns[i].Name
	}
	s := &spelling{source: xxh3.HashString(table.ID.Site+"/"+table.ID.Source) | 1, table: xxh3.HashString(subject)}
	for i, name := range names.WithoutPrefix(written) {
		phrase := phraseOf(name)
		s.name, s.full = append(s.name, xxh3.HashString(phrase)), append(s.full, xxh3.HashString(subject+phrase))
		if column := &table.Columns[i]; usableIn(table, column) {
			hashes := column.Sample[:min(len(column.Sample), firstHashCount)]
			if column.Dense {
				hashes = nil
			}
			for _, hash := range slices.Concat(s.name[i:], hashes) {
				s.posted = append(s.posted, posted{hash, uint32(i)})
			}
		}
	}
	s.name, s.full, s.posted = slices.Clone(s.name), slices.Clone(s.full), slices.Clone(s.posted)
	return s
})

// namesAt returns the names by which a column may be meant. The first is its own.
func namesAt(cat *catalog.Catalog, column uint32) [3]uint64 {
	table := cat.TableOf(column)
	s := spellings.Of(cat, table)
	first, _ := cat.ColumnsOf(table)
	return [...]uint64{s.name[column-first], s.full[column-first], s.table}
}

// index finds the columns that may refer to a column, by a few of their hashes and by name.
type index struct {
	cat      *catalog.Catalog
	postings map[posting][]uint32
	filter   lshshard.Filter // of the hashes that are posted
}

// usable reports whether a column can be a part of a key. Lists cannot.
func usable(cat *catalog.Catalog, column uint32) bool {
	return usableIn(cat.Tables[cat.TableOf(column)], cat.Column(column))
}

func usableIn(table *catalog.Table, c *catalog.Column) bool {
	return !c.Withheld && c.Distinct > 0 && c.Type != catalog.Boolean && c.Type != catalog.Number && c.Values+c.Nulls <= table.Rows
}

// newIndex posts the columns of some tables, under those of their hashes that are wanted.
func newIndex(cat *catalog.Catalog, tables []uint32, wanted lshshard.Filter) *index {
	x := &index{cat, map[posting][]uint32{}, nil}
	for _, table := range tables {
		source := spellings.Of(cat, table).source
		eachPosted(cat, table, wanted, func(column uint32, hash uint64) {
			for _, p := range [...]posting{{0, hash}, {source, hash}} {
				if columns := x.postings[p]; len(columns) <= maxCrowd {
					x.postings[p] = append(columns, column)
				}
			}
		})
	}
	x.filter = filterOf(x.postings)
	return x
}

func filterOf[T any](postings map[posting]T) lshshard.Filter {
	filter := lshshard.NewFilter(len(postings))
	for p := range postings {
		filter.Add(p.hash)
	}
	return filter
}

// eachPosted visits the hashes under which a table's columns are found, of those that pass.
func eachPosted(cat *catalog.Catalog, table uint32, filter lshshard.Filter, visit func(column uint32, hash uint64)) {
	first, _ := cat.ColumnsOf(table)
	for _, p := range spellings.Of(cat, table).posted {
		if filter.Passes(p.hash) {
			visit(first+p.position, p.hash)
		}
	}
}

// eachSought visits the hashes by which the possible parts of a table's keys look for children, of those that pass.
func eachSought(cat *catalog.Catalog, table uint32, filter lshshard.Filter, visit func(key uint32, hash uint64)) {
	for key, end := cat.ColumnsOf(table); key < end; key++ {
		if column := cat.Column(key); usable(cat, key) && couldBePart(column) {
			names := namesAt(cat, key)
			if visitPassing(key, names[:], filter, visit); !column.Dense {
				visitPassing(key, column.Sample, filter, visit)
			}
		}
	}
}

func visitPassing(column uint32, hashes []uint64, filter lshshard.Filter, visit func(column uint32, hash uint64)) {
	for _, hash := range hashes {
		if filter.Passes(hash) {
			visit(column, hash)
		}
	}
}

// phraseOf runs a name's words together. Those that mark an identifier are all alike.
func phraseOf(name string) string {
	words := names.Tokens(name)
	if last := len(words) - 1; last > 0 && slices.Contains([]string{"key", "sk", "code"}, words[last]) {
		words[last] = "id"
	}
	return strings.Join(words, "")
}

// telling returns the columns that are posted under a hash in all sources, or else in one, unless they are a crowd.
func (x *index) telling(source, hash uint64) []uint32 {
	for _, p := range [...]posting{{0, hash}, {source, hash}} {
		if columns := x.postings[p]; len(columns) <= maxCrowd {
			return columns
		}
	}
	return nil
}

// couldBePart reports whether a column may be one of several in a key. A unique column needs no others, and an
// amount that seldom repeats makes any combination unique by chance.
func couldBePart(c *catalog.Column) bool {
	amount := c.Type == catalog.Integer && !c.Dense && c.Uniqueness() >= amountUniqueness
	return !amount && c.Distinct > 1 && !c.Unique() && c.Nulls <= c.Values/10
}

// possibleLinks returns untested links into a table, by child column.
func (x *index) possibleLinks(table uint32) (links []link) {
	source := spellings.Of(x.cat, table).source
	eachSought(x.cat, table, x.filter, func(key uint32, hash uint64) {
		for _, child := range x.telling(source, hash) {
			links = append(links, link{child: child, key: key})
		}
	})
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(cmp.Compare(a.child, b.child), cmp.Compare(a.key, b.key)) })
	return slices.Compact(links)
}

// strength weighs the evidence for a link. Zero rules it out.
func (x *index) strength(l link) (strength int) {
	child, key := x.cat.Column(l.child), x.cat.Column(l.key)
	if child.Type.Temporal() != key.Type.Temporal() || float64(child.Distinct) > maxGrowth*float64(key.Distinct) {
		return 0
	}
	held, witnesses := key.Holds(child.Sample)
	if witnesses >= minColumnWitnesses && float64(held) < minIncluded*float64(witnesses) {
		return 0
	}
	if names := namesAt(x.cat, l.key); slices.Contains(names[:], namesAt(x.cat, l.child)[0]) {
		strength += byName
	}
	if held > 0 && !child.Dense && !key.Dense {
		strength += byValues
	}
	if strength > 0 && key.Type == catalog.Text {
		strength += byText
	}
	if strength > 0 && key.Nulls == 0 {
		strength += byFilled
	}
	return strength
}
