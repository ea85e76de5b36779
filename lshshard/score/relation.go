// Package score gives each kind of class its band keys, and weighs pairs of classes.
//
// Members on different processors must agree to the bit, so nothing here adds to a floating-point product (which some
// processors fuse) or calls a logarithm.
package score

import (
	"aurum/lshshard"
	"aurum/profile/catalog"
)

// NoKey stands for a band that a class is not posted to.
const NoKey = 0

// Relation compares the classes of one kind, counted from 0. It is safe for concurrent use.
type Relation interface {
	// Bands is the number of keys of each class.
	Bands() int
	// Keys fills in a class's key for each band. Alike classes probably agree in at least one.
	Keys(class uint32, keys []uint64)
	// Weight is the likeness of two different classes, in either order, or 0 if it is too little for an edge.
	Weight(a, b uint32) lshshard.Weight
}

// New returns the relation between the classes of a kind, if the kind has one.
func New(kind lshshard.Kind, cat *catalog.Catalog, classes *lshshard.Classes) (Relation, bool) {
	first, end := classes.Nodes(kind)
	specimens := func() []*catalog.Column {
		columns := make([]*catalog.Column, 0, end-first)
		for class := first; class < end; class++ {
			columns = append(columns, cat.Column(classes.Members(class)[0]))
		}
		return columns
	}
	switch kind {
	case lshshard.Jaccard:
		return newValueSets(specimens()), true
	case lshshard.Cosine:
		return newWordVectors(specimens()), true
	case lshshard.Range:
		return newDistributions(specimens()), true
	case lshshard.Name:
		return newSpellings(specimens()), true
	default:
		return nil, false
	}
}

// edgeWeight keeps the full weight for columns of one class.
func edgeWeight(likeness, least float64) lshshard.Weight {
	if likeness >= least {
		return min(lshshard.WeightOf(likeness), lshshard.FullWeight-1)
	}
	return 0
}
