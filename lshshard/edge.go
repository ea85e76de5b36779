// Package lshshard defines the graph's nodes and edges, and which member works on which part of them.
package lshshard

import (
	"fmt"
	"iter"
	"math"
	"strings"
)

// Kind is a relation between columns.
type Kind uint8

// The kinds before Overlap join classes. Overlap and PKFK join columns, and point at the key.
const (
	Jaccard Kind = iota
	Cosine
	Range
	Name
	Overlap
	PKFK
	KindCount

	ClassKinds = Overlap
)

var kindNames = [KindCount]string{"jaccard", "cosine", "range", "name", "overlap", "pkfk"}

func (k Kind) String() string { return kindNames[k] }

// JoinsClasses reports whether the kind's edges lie between classes, not columns.
func (k Kind) JoinsClasses() bool { return k < ClassKinds }

// ParseKind finds a kind by its name.
func ParseKind(name string) (Kind, error) {
	for kind, known := range kindNames {
		if name == known {
			return Kind(kind), nil
		}
	}
	return 0, fmt.Errorf("unknown edge kind %q: use one of %s", name, strings.Join(kindNames[:], ", "))
}

// Weight is a fraction in ten-thousandths. Whole numbers compare the same on every machine.
type Weight uint16

// FullWeight is the fraction 1.
const FullWeight Weight = 10000

// BelievedKey is the least weight of a pkfk edge that is shown without being asked for.
const BelievedKey = FullWeight / 2

// WeightOf rounds a fraction, clamped to the range from 0 to 1.
func WeightOf(fraction float64) Weight {
	return Weight(math.Round(min(max(fraction, 0), 1) * float64(FullWeight)))
}

// Float returns the weight as a fraction.
func (w Weight) Float() float64 { return float64(w) / float64(FullWeight) }

// Flags are facts about a join.
type Flags uint8

// The flags. "Child" is the end that refers to the key.
const (
	Reversed    Flags = 1 << iota // the link is stored at the key, and leads to the child
	Declared                      // the source declares it
	ChildUnique                   // no value repeats in the child
	KeyUnique                     // no value repeats in the key
	SameSource
	Composite // further column pairs, or a condition, belong to the join
	Confirmed // a curator vouches for it; never stored, but laid over a snapshot
	Reduced   // it holds between reduced forms of the columns
)

// Node is a column, by its number in the catalog, or a class, numbered after the last column.
type Node = uint32

// Link is an edge as seen from one of its ends. It is twelve bytes, and is stored as it lies in memory.
type Link struct {
	To     Node   `msgpack:"To"`
	Weight Weight `msgpack:"Weight"`
	// Contained, Covered and Grounds are a join's evidence, whichever end it is seen from.
	Contained Weight  `msgpack:"Contained"` // share of the child's distinct values that are in the key
	Covered   uint8   `msgpack:"Covered"`   // percentage of the key's distinct values that are in the child
	Grounds   Grounds `msgpack:"Grounds"`
	Kind      Kind    `msgpack:"Kind"`
	Flags     Flags   `msgpack:"Flags"`
}

// Edge is a link with the end that it starts from.
type Edge struct {
	From Node `msgpack:"From"`
	Link
}

// Reverse returns the same edge as seen from its other end.
func (e Edge) Reverse() Edge {
	e.From, e.To = e.To, e.From
	if !e.Kind.JoinsClasses() {
		e.Flags ^= Reversed
	}
	return e
}

// Share is one member's partitions of a graph. They are made one at a time, so that they need no memory together.
type Share struct {
	// Edges counts those of all partitions, and Rows is at least the number of nodes that they start from.
	Edges, Rows int
	// Partitions yields each one's number and edges, even if it has none. The list is overwritten by the next.
	Partitions iter.Seq2[int, []Edge]
}
