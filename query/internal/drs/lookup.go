package drs

import (
	"cmp"
	"slices"
)

// Match says that a lookup's term fits a column or a table.
type Match struct {
	ID        uint32
	Term      string
	Certainty float64
}

// Lookup makes a set that starts chains of provenance. It takes over matches.
func Lookup(primitive string, grain Grain, matches []Match) *Set {
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Term, b.Term), cmp.Compare(b.Certainty, a.Certainty))
	})
	matches = slices.CompactFunc(matches, func(a, b Match) bool { return a.ID == b.ID && a.Term == b.Term })
	set := &Set{Primitive: primitive, Grain: grain, originCount: len(matches)}
	for _, match := range matches {
		set.add(match.ID, match.Certainty)
	}
	set.origins = func(id uint32) (origins []Origin) {
		for _, match := range within(matches, id, id+1, func(m Match) uint32 { return m.ID }) {
			origins = append(origins, Origin{Certainty: match.Certainty, Term: match.Term})
		}
		return origins
	}
	return set
}
