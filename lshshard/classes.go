package lshshard

import (
	"cmp"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

// noClass is free to mean "none", since node 0 is a column whenever there are classes.
const noClass Node = 0

// Classes groups, for each kind, the columns that are equal in what the kind scores. Classes are numbered after the
// columns, kind by kind, in the order of their first members. It is never changed.
type Classes struct {
	cat     *catalog.Catalog
	places  []uint64             // table → the hash of its name
	of      [ClassKinds][]Node   // column → class
	first   [ClassKinds + 1]Node // kind → its first class
	starts  []uint32             // class, counted from the first → its place in members
	members []Node
}

// NewClasses groups a catalog's columns.
func NewClasses(cat *catalog.Catalog) *Classes {
	c := &Classes{cat: cat, places: make([]uint64, len(cat.Tables)), starts: []uint32{0}}
	for t, table := range cat.Tables {
		c.places[t] = xxh3.HashStringSeed(table.ID.Table, xxh3.HashString(table.ID.Source))
	}
	c.first[Jaccard] = cat.ColumnCount()
	keys := make([]*classKeys, len(cat.Tables))
	for t := range keys {
		keys[t] = keysOfTable.Of(cat, uint32(t))
	}
	numbers := make(map[uint64]uint32, cat.ColumnCount())
	for kind := range ClassKinds {
		clear(numbers)
		c.add(kind, group(keys, kind, numbers, cat.ColumnCount()))
	}
	return c
}

// Of returns a column's class, if it has one of this kind.
func (c *Classes) Of(kind Kind, column Node) (Node, bool) {
	if !kind.JoinsClasses() || int(column) >= len(c.of[kind]) {
		return noClass, false
	}
	class := c.of[kind][column]
	return class, class != noClass
}

// Members returns a class's columns, ascending. The caller must not change them.
func (c *Classes) Members(class Node) []Node {
	i := class - c.first[0]
	return c.members[c.starts[i]:c.starts[i+1]:c.starts[i+1]]
}

// Catalog returns the catalog whose columns are grouped.
func (c *Classes) Catalog() *catalog.Catalog { return c.cat }

// Specimen returns the column that stands for a class: its first.
func (c *Classes) Specimen(class Node) Node { return c.members[c.starts[class-c.first[0]]] }

// Specimens returns the signatures that stand for the classes of a kind.
func (c *Classes) Specimens(kind Kind) []*catalog.Column {
	first, end := c.Nodes(kind)
	columns := make([]*catalog.Column, end-first)
	for i := range columns {
		columns[i] = c.cat.Column(c.Specimen(first + Node(i)))
	}
	return columns
}

// Seed is a number of a class's own. Unlike its node, it stays the same when other tables come and go.
func (c *Classes) Seed(class Node) uint64 {
	column := c.Specimen(class)
	table := c.cat.TableOf(column)
	first, _ := c.cat.ColumnsOf(table)
	return c.places[table] + uint64(column-first)
}

// PartitionOf returns the partition that stores a node's edges. It goes by the table's name, so that a table's columns
// stay together, and stay where they are when other tables come and go. A class lies with its specimen.
func (c *Classes) PartitionOf(node Node) int {
	if node >= c.first[0] {
		node = c.Specimen(node)
	}
	return int(c.places[c.cat.TableOf(node)] % Partitions)
}

// Nodes returns the half-open range of the nodes that a kind's edges join: its classes, or else the columns.
func (c *Classes) Nodes(kind Kind) (first, end Node) {
	if !kind.JoinsClasses() {
		return 0, c.first[0]
	}
	return c.first[kind], c.first[kind+1]
}

// End is the number of nodes: columns and classes.
func (c *Classes) End() Node { return c.first[ClassKinds] }

// add takes over the result of group as the classes of the next kind.
func (c *Classes) add(kind Kind, groups []uint32) {
	var sizes []uint32
	for _, g := range groups {
		if int(g) > len(sizes) {
			sizes = append(sizes, 0)
		}
		if g != 0 {
			sizes[g-1]++
		}
	}
	next, end := sizes, uint32(len(c.members))
	for i, size := range sizes {
		next[i] = end
		end += size
		c.starts = append(c.starts, end)
	}
	c.members = append(c.members, make([]Node, int(end)-len(c.members))...)
	for column, g := range groups {
		if g != 0 {
			c.members[next[g-1]] = Node(column)
			next[g-1]++
			groups[column] = c.first[kind] + g - 1
		}
	}
	c.of[kind], c.first[kind+1] = groups, c.first[kind]+Node(len(sizes))
}

// group numbers the distinct keys from 1 as they appear, and returns each column's number, or 0 if it has no key.
func group(keys []*classKeys, kind Kind, numbers map[uint64]uint32, columns uint32) []uint32 {
	groups := make([]uint32, 0, columns)
	for _, table := range keys {
		for _, column := range *table {
			var number uint32
			if key := column[kind]; key != 0 {
				if number = numbers[key]; number == 0 {
					number = uint32(len(numbers)) + 1
					numbers[key] = number
				}
			}
			groups = append(groups, number)
		}
	}
	return groups
}

// classKeys has, for each column of a table, a hash of what each kind scores. It is zero if there is nothing to score.
type classKeys [][ClassKinds]uint64

var keysOfTable = catalog.NewTrait(func(table *catalog.Table) *classKeys {
	keys := make(classKeys, len(table.Columns))
	for i := range keys {
		column := &table.Columns[i]
		// A name may be all punctuation, such as % or #.
		if keys[i][Name] = xxh3.HashString(cmp.Or(strings.Join(names.Tokens(column.Name), " "), column.Name)); column.Withheld {
			continue
		}
		if keys[i][Jaccard], keys[i][Range] = column.Content, rangeKey(column); column.Type == catalog.Text {
			keys[i][Cosine] = column.Content
		}
	}
	return &keys
})

func rangeKey(column *catalog.Column) uint64 {
	if len(column.Quantiles) != catalog.QuantileCount || !column.Type.Temporal() && !column.Type.Numeric() {
		return 0
	}
	key := strconv.AppendBool(nil, column.Type.Temporal())
	for _, quantile := range column.Quantiles {
		if math.IsNaN(quantile) || math.IsInf(quantile, 0) {
			return 0
		}
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(quantile+0)) // the sum has no negative zero
	}
	return xxh3.Hash(key)
}
