// Package score gives each kind of class its band keys, and weighs pairs of classes.
//
// Members on different processors must agree to the bit, so nothing here adds to a floating-point product (which some
// processors fuse) or calls a logarithm.
package score

import (
	"sync/atomic"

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

// New returns the relation between the classes of a kind, given their specimens. Only Cosine reads the rarity.
func New(kind lshshard.Kind, specimens []*catalog.Column, rarity *Rarity) Relation {
	switch kind {
	case lshshard.Jaccard:
		return newValueSets(specimens)
	case lshshard.Cosine:
		return wordVectors{onDemand(specimens, rarity.vectorOf)}
	case lshshard.Range:
		return newDistributions(specimens)
	default:
		return spellings{onDemand(specimens, featuresOf)}
	}
}

// onDemand works out a class's features when they are first asked for, since a small change compares few classes.
func onDemand[T any](specimens []*catalog.Column, features func(*catalog.Column) *T) func(class uint32) *T {
	known := make([]atomic.Pointer[T], len(specimens))
	return func(class uint32) *T {
		found := known[class].Load()
		if found == nil {
			found = features(specimens[class])
			known[class].Store(found)
		}
		return found
	}
}

// edgeWeight keeps the full weight for columns of one class.
func edgeWeight(likeness, least float64) lshshard.Weight {
	if likeness >= least {
		return min(lshshard.WeightOf(likeness), lshshard.FullWeight-1)
	}
	return 0
}
