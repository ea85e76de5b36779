package knowledge

import "aurum/lshshard"

// Correction replaces what a snapshot says of one kind of edge between two columns.
// It adds the edge if the snapshot lacks it.
type Correction struct {
	// From is the child of a join, and To its key; the join the other way round is another edge.
	// For a kind that joins classes their order does not matter, and it holds for all members of their two classes.
	From, To Place
	Kind     lshshard.Kind
	// Drop removes the edge, unless a person confirmed it.
	Drop bool
	// EvidenceOnly leaves the weight as it is, and adds no edge that the snapshot lacks.
	EvidenceOnly bool
	Weight       lshshard.Weight
	// Contained, Covered and NameLikeness are a join's evidence, as in lshshard.Link.
	// A join that the snapshot has keeps its NameLikeness and gains the Flags; a new one takes both from here.
	Contained    lshshard.Weight
	Covered      uint8
	NameLikeness uint8
	Flags        lshshard.Flags
}
