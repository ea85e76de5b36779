package drs

import (
	"cmp"
	"slices"

	"aurum/query/internal/joins"
)

// Detail is what a primitive has to say of one result, beyond its certainty. All of it is optional.
type Detail struct {
	// Count, if not zero, is shown as the score.
	Count int64
	// Estimated marks a count that comes from samples.
	Estimated bool
	// Summary says in a phrase why the result is one, or how it differs.
	Summary string
	// Matched lists the words of a name or a note that a search matched.
	Matched []string
	// Aligned pairs the columns of the asked table with those of the result.
	Aligned []Pair
	// Adds lists the result's columns that the asked table lacks.
	Adds []uint32
}

// Pair is two columns that hold the same kind of thing.
type Pair struct {
	From, To uint32
	Weight   float64
}

// Finding is a result that a primitive derives from an item of its input, by other means than an edge.
type Finding struct {
	ID, From uint32
	Weight   float64
	Detail   Detail
}

// Derive makes the set of findings, which it takes over. An item found twice keeps the detail of its best finding.
func Derive(primitive string, grain Grain, input *Set, findings []Finding) *Set {
	certainty := func(f Finding) float64 {
		from, _ := input.Find(f.From)
		return from.Certainty * f.Weight
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(certainty(b), certainty(a)), cmp.Compare(a.From, b.From))
	})
	set := &Set{Primitive: primitive, Grain: grain, Truncated: input.Truncated, Details: map[uint32]Detail{}, originCount: len(findings)}
	for i, f := range findings {
		if set.add(f.ID, certainty(f)); i == 0 || findings[i-1].ID != f.ID {
			set.Details[f.ID] = f.Detail
		}
	}
	set.origins = func(id uint32) (origins []Origin) {
		for _, f := range within(findings, id, id+1, func(f Finding) uint32 { return f.ID }) {
			origins = append(origins, Origin{Certainty: certainty(f), Input: input, From: f.From})
		}
		return origins
	}
	return set
}

// JoinTree is a set of tables that, joined, give some columns.
type JoinTree struct {
	Score float64
	// Tables are in an order in which each after the first is joined to an earlier one, by the hop at its place in Joins.
	Tables []uint32
	Joins  joins.Chain
	Gives  []Match // for each term that is met, its column
}

// describe merges the detail of another set's item into that of id. A greater count replaces a lesser one;
// other fields are filled only if they are empty.
func (s *Set) describe(id uint32, from *Set, item uint32) {
	added, found := from.Details[item]
	if !found {
		return
	}
	if s.Details == nil {
		s.Details = map[uint32]Detail{}
	}
	detail := s.Details[id]
	if added.Count > detail.Count {
		detail.Count, detail.Estimated, detail.Summary = added.Count, added.Estimated, cmp.Or(added.Summary, detail.Summary)
	} else if detail.Count == 0 {
		detail.Estimated = detail.Estimated || added.Estimated
	}
	detail.Summary = cmp.Or(detail.Summary, added.Summary)
	detail.Matched = WithWords(detail.Matched, added.Matched)
	if len(detail.Aligned) == 0 {
		detail.Aligned = added.Aligned
	}
	if len(detail.Adds) == 0 {
		detail.Adds = added.Adds
	}
	s.Details[id] = detail
}

// WithWords returns the words of both lists, each once. It changes neither, since many results share one list.
func WithWords(words, added []string) []string {
	if words == nil {
		return added
	}
	for _, word := range added {
		if !slices.Contains(words, word) {
			words = append(slices.Clip(words), word)
		}
	}
	return words
}

// mergeTrees returns the trees of a, and those of b that differ from them, best first.
func mergeTrees(a, b []JoinTree) []JoinTree {
	trees := append(append([]JoinTree{}, a...), b...)
	compare := func(a, b JoinTree) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), slices.Compare(a.Tables, b.Tables), slices.CompareFunc(a.Joins, b.Joins, joins.CompareEdges),
			slices.CompareFunc(a.Gives, b.Gives, func(a, b Match) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Term, b.Term)) }))
	}
	slices.SortFunc(trees, compare)
	return slices.CompactFunc(trees, func(a, b JoinTree) bool { return compare(a, b) == 0 })
}

// Strongest keeps the k findings of the greatest weight.
func Strongest(findings []Finding, k int) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.ID, b.ID)) })
	return findings[:min(k, len(findings))]
}
