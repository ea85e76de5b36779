package composite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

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
	// filterBits sizes the filter that spares most sampled hashes a look-up.
	filterBits = 1 << 24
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
	source uint32 // zero: every source
	hash   uint64
}

// index finds the columns that may refer to a column, by a few of their hashes and by name.
type index struct {
	cat      *catalog.Catalog
	sources  []uint32 // by table
	name     []uint64 // by column
	full     []uint64 // by column: its table's name and its own, as in order_id for orders.id
	table    []uint64 // by table
	postings map[posting][]uint32
	filter   []uint64
}

// usable reports whether a column can be a part of a key. Lists cannot.
func usable(cat *catalog.Catalog, column uint32) bool {
	c := cat.Column(column)
	return !c.Withheld && c.Distinct > 0 && c.Type != catalog.Boolean && c.Type != catalog.Number &&
		c.Values+c.Nulls <= cat.Tables[cat.TableOf(column)].Rows
}

func newIndex(cat *catalog.Catalog) *index {
	x := &index{cat: cat, postings: map[posting][]uint32{}, filter: make([]uint64, filterBits/64)}
	sources, phrases := map[[2]string]uint32{}, map[string]string{}
	for t, table := range cat.Tables {
		home := [2]string{table.ID.Site, table.ID.Source}
		if sources[home] == 0 {
			sources[home] = uint32(len(sources) + 1)
		}
		subject, written := "", make([]string, len(table.Columns))
		if tokens := names.Tokens(names.TableStem(table.ID.Table)); len(tokens) > 0 {
			subject = tokens[len(tokens)-1]
		}
		for i := range written {
			written[i] = table.Columns[i].Name
		}
		x.sources, x.table = append(x.sources, sources[home]), append(x.table, xxh3.HashString(subject))
		first, _ := cat.ColumnsOf(uint32(t))
		for i, name := range names.WithoutPrefix(written) {
			c, column := first+uint32(i), &table.Columns[i]
			phrase, known := phrases[name]
			if !known {
				phrase = phraseOf(name)
				phrases[name] = phrase
			}
			x.name, x.full = append(x.name, xxh3.HashString(phrase)), append(x.full, xxh3.HashString(subject+phrase))
			if !usable(cat, c) {
				continue
			}
			x.post(x.name[c], c)
			if !column.Dense {
				for _, hash := range column.Sample[:min(len(column.Sample), firstHashCount)] {
					x.post(hash, c)
				}
			}
		}
	}
	return x
}

// phraseOf runs a name's words together. Those that mark an identifier are all alike.
func phraseOf(name string) string {
	words := names.Tokens(name)
	if last := len(words) - 1; last > 0 && slices.Contains([]string{"key", "sk", "code"}, words[last]) {
		words[last] = "id"
	}
	return strings.Join(words, "")
}

func (x *index) post(hash uint64, column uint32) {
	x.filter[hash%filterBits/64] |= 1 << (hash % 64)
	for _, p := range [...]posting{{0, hash}, {x.sources[x.cat.TableOf(column)], hash}} {
		if len(x.postings[p]) <= maxCrowd {
			x.postings[p] = append(x.postings[p], column)
		}
	}
}

func (x *index) appendPosted(columns []uint32, source uint32, hash uint64) []uint32 {
	if x.filter[hash%filterBits/64]&(1<<(hash%64)) == 0 {
		return columns
	}
	for _, p := range [...]posting{{0, hash}, {source, hash}} {
		if posted := x.postings[p]; len(posted) <= maxCrowd {
			return append(columns, posted...)
		}
	}
	return columns
}

// couldBePart reports whether a column may be one of several in a key. A unique column needs no others, and an
// amount that seldom repeats makes any combination unique by chance.
func couldBePart(c *catalog.Column) bool {
	amount := c.Type == catalog.Integer && !c.Dense && c.Uniqueness() >= amountUniqueness
	return !amount && c.Distinct > 1 && !c.Unique() && c.Nulls <= c.Values/10
}

// possibleLinks returns untested links into a table, by child column.
func (x *index) possibleLinks(table uint32) (links []link) {
	var children []uint32
	for key, end := x.cat.ColumnsOf(table); key < end; key++ {
		column := x.cat.Column(key)
		if !usable(x.cat, key) || !couldBePart(column) {
			continue
		}
		children = children[:0]
		for _, hash := range [...]uint64{x.name[key], x.full[key], x.table[table]} {
			children = x.appendPosted(children, x.sources[table], hash)
		}
		if !column.Dense {
			for _, hash := range column.Sample {
				children = x.appendPosted(children, x.sources[table], hash)
			}
		}
		slices.Sort(children)
		for _, child := range slices.Compact(children) {
			links = append(links, link{child: child, key: key})
		}
	}
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(cmp.Compare(a.child, b.child), cmp.Compare(a.key, b.key)) })
	return links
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
	if name := x.name[l.child]; name == x.name[l.key] || name == x.full[l.key] || name == x.table[x.cat.TableOf(l.key)] {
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
