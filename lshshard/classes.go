package lshshard

import (
	"math"
	"strings"
	"sync"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

// noClass is free to mean "none", since node 0 is a column whenever there are classes.
const noClass Node = 0

// Classes groups, for each kind, the columns that are equal in what the kind scores. Classes are numbered after the
// columns, kind by kind, in the order of their first members. It is never changed.
type Classes struct {
	of      [ClassKinds][]Node   // column → class
	first   [ClassKinds + 1]Node // kind → its first class
	starts  []uint32             // class, counted from the first → its place in members
	members []Node
}

// NewClasses groups a catalog's columns. It needs no sketches.
func NewClasses(cat *catalog.Catalog) *Classes {
	c := &Classes{starts: []uint32{0}}
	c.first[Jaccard] = cat.ColumnCount()
	var groups [ClassKinds][]uint32
	var grouping sync.WaitGroup
	grouping.Go(func() { groups[Jaccard] = group(cat, contentKey) })
	grouping.Go(func() { groups[Cosine] = group(cat, textKey) })
	grouping.Go(func() { groups[Range] = group(cat, rangeKey) })
	grouping.Go(func() { groups[Name] = group(cat, nameKeys{}.of) })
	grouping.Wait()
	for kind := range ClassKinds {
		c.add(kind, groups[kind])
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
func group[K comparable](cat *catalog.Catalog, keyOf func(*catalog.Column) (K, bool)) []uint32 {
	groups, numbers := make([]uint32, cat.ColumnCount()), map[K]uint32{}
	for column := range cat.ColumnCount() {
		key, ok := keyOf(cat.Column(column))
		if !ok {
			continue
		}
		number, known := numbers[key]
		if !known {
			number = uint32(len(numbers)) + 1
			numbers[key] = number
		}
		groups[column] = number
	}
	return groups
}

func contentKey(column *catalog.Column) (uint64, bool) {
	return column.Content, !column.Withheld && column.Content != 0
}

func textKey(column *catalog.Column) (uint64, bool) {
	key, ok := contentKey(column)
	return key, ok && column.Type == catalog.Text
}

type distribution struct {
	temporal  bool
	quantiles [catalog.QuantileCount]float64
}

func rangeKey(column *catalog.Column) (distribution, bool) {
	key := distribution{temporal: column.Type.Temporal()}
	if column.Withheld || len(column.Quantiles) != catalog.QuantileCount || !key.temporal && !column.Type.Numeric() {
		return key, false
	}
	for i, quantile := range column.Quantiles {
		if math.IsNaN(quantile) || math.IsInf(quantile, 0) {
			return key, false
		}
		key.quantiles[i] = quantile
	}
	return key, true
}

// nameKeys remembers the key of each spelling, since most names repeat.
type nameKeys map[string]string

func (known nameKeys) of(column *catalog.Column) (string, bool) {
	key, ok := known[column.Name]
	if !ok {
		if key = strings.Join(names.Tokens(column.Name), " "); key == "" {
			key = column.Name // all punctuation, such as % or #
		}
		known[column.Name] = key
	}
	return key, true
}
