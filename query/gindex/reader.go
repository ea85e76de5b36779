// Package gindex stores the graph's links in partitions, and walks them in batches.
package gindex

import (
	"context"

	"aurum/lshshard"
)

// Reader gives the links of nodes. One call costs one network round trip, however many nodes it names.
type Reader interface {
	Neighbours(ctx context.Context, request Request) (Adjacency, error)
}

// Request asks for the links of some kinds at some nodes.
type Request struct {
	Nodes []lshshard.Node
	Kinds KindSet
}

// Adjacency answers a Request.
type Adjacency struct {
	// Links has one row for each node asked. The rows are shared, and must not be changed.
	Links [][]lshshard.Link
	// Missing names the sites that hold rows which could not be had. Those rows are empty.
	Missing []string
}

// KindSet is a set of edge kinds.
type KindSet uint8

// KindsOf returns the set of the given kinds.
func KindsOf(kinds ...lshshard.Kind) KindSet {
	var set KindSet
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether the set holds kind.
func (s KindSet) Has(kind lshshard.Kind) bool { return s&(1<<kind) != 0 }

// Relation says, for each kind, whether its edges are followed and from what weight.
type Relation [lshshard.KindCount]struct {
	On  bool
	Min lshshard.Weight
}

func (r *Relation) kinds() KindSet {
	var set KindSet
	for kind := range lshshard.KindCount {
		if r[kind].On {
			set |= KindsOf(kind)
		}
	}
	return set
}
