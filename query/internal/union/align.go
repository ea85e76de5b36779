package union

import (
	"cmp"
	"slices"

	"aurum/lshshard/score"
	"aurum/profile/catalog"
)

const (
	// leastMatch is the least likeness of two columns that are aligned.
	leastMatch = 0.2
	// maxHolders is how many columns of one table a word, a value or another column is matched with.
	// It bounds the work on wide tables.
	maxHolders = 32
	// formShare is the part of a likeness that depends on type, patterns, shapes and distribution.
	formShare = 0.4
	// numbersTrust discounts equal numbers and booleans, which unrelated columns often hold.
	numbersTrust = 0.3
	// shapeTrust is what a common shape, such as email, says by itself.
	shapeTrust = 0.5
)

// Match pairs two columns, by their positions in their tables.
type Match struct {
	A, B   int
	Weight float64
}

// aligner aligns one table with many.
type aligner struct {
	*prepared
	holders [facets + 1]map[uint32][]int // feature → columns
}

func newAligner(p *prepared) *aligner {
	a := &aligner{prepared: p}
	for f := range a.holders {
		holders := map[uint32][]int{}
		for i := range p.columns {
			for _, key := range p.columns[i].evidence[f].keys {
				if facet(f) == byName || len(holders[key]) < maxHolders {
					holders[key] = append(holders[key], i)
				}
			}
		}
		a.holders[f] = holders
	}
	return a
}

// align pairs columns one to one, likeliest first, and returns the pairs in the order of the aligner's columns.
func (a *aligner) align(other *prepared) []Match {
	var pairs []Match
	products := make([][facets + 1]float64, len(a.columns))
	for theirs := range other.columns {
		clear(products)
		for f, v := range other.columns[theirs].evidence {
			for i, key := range v.keys {
				for _, ours := range a.holders[f][key] {
					products[ours][f] += square(v.weights[i])
				}
			}
		}
		first := len(pairs)
		for ours := range products {
			if weight := likeness(&a.columns[ours], &other.columns[theirs], products[ours], len(a.columns)*len(other.columns) <= maxMeantPairs); weight >= leastMatch {
				pairs = append(pairs, Match{ours, theirs, weight})
			}
		}
		if len(pairs) > first+maxHolders {
			slices.SortFunc(pairs[first:], likeliestFirst)
			pairs = pairs[:first+maxHolders]
		}
	}
	slices.SortFunc(pairs, likeliestFirst)
	var matches []Match
	takenA, takenB := make([]bool, len(a.columns)), make([]bool, len(other.columns))
	for _, pair := range pairs {
		if !takenA[pair.A] && !takenB[pair.B] {
			takenA[pair.A], takenB[pair.B] = true, true
			matches = append(matches, pair)
		}
	}
	slices.SortFunc(matches, func(p, q Match) int { return p.A - q.A })
	return matches
}

// likeliestFirst breaks ties in favour of columns at the same place.
func likeliestFirst(p, q Match) int {
	return cmp.Or(cmp.Compare(q.Weight, p.Weight), max(p.A-p.B, p.B-p.A)-max(q.A-q.B, q.B-q.A), p.A-q.A, p.B-q.B)
}

// coverage is how much of the aligner's table the matches account for, from 0 to 1.
func (a *aligner) coverage(matches []Match) float64 {
	covered, all := 0.0, 0.0
	for _, match := range matches {
		covered += match.Weight * a.columns[match.A].distinctiveness()
	}
	for i := range a.columns {
		all += a.columns[i].distinctiveness()
	}
	return covered / all
}

// likeness combines names, content and shapes as independent evidence, and is lower if the forms differ.
func likeness(a, b *column, products [facets + 1]float64, byMeaning bool) float64 {
	cosine := func(f facet) float64 { return a.evidence[f].normalise(products[f], &b.evidence[f]) }
	content := max(cosine(byWord), cosine(byValue))
	if a.Type.Numeric() || b.Type.Numeric() || a.Type == catalog.Boolean {
		content *= numbersTrust
	}
	name := cosine(byName)
	if byMeaning {
		name = max(name, meantAlike(a, b))
	}
	doubt := (1 - name) * (1 - content) * (1 - shapeTrust*commonShare(a.Shapes, b.Shapes))
	if 1-doubt < leastMatch {
		return 0
	}
	return (1 - doubt) * (1 - formShare*(1-formLikeness(a.Column, b.Column)))
}

// formLikeness is half for the same kind of type, and half for how the values are spread or written.
func formLikeness(a, b *catalog.Column) float64 {
	switch {
	case a.Distinct == 0 || b.Distinct == 0:
		return 0.5 // empty or withheld
	case a.Type != b.Type && (!a.Type.Numeric() || !b.Type.Numeric()) && (!a.Type.Temporal() || !b.Type.Temporal()):
		return 0
	case a.Content == b.Content:
		return 1
	case len(a.Quantiles) == catalog.QuantileCount && len(b.Quantiles) == catalog.QuantileCount:
		return (1 + score.Agreement(a.Quantiles, b.Quantiles)) / 2
	}
	lengths := float64(1+min(a.MeanLength, b.MeanLength)) / float64(1+max(a.MeanLength, b.MeanLength))
	return (1 + max(lengths, commonShare(a.Patterns, b.Patterns), commonShare(a.Shapes, b.Shapes))) / 2
}

// commonShare is the share of values that have the same pattern or shape in two columns.
func commonShare(a, b []catalog.Fraction) float64 {
	percent := 0
	for _, x := range a {
		for _, y := range b {
			if x.Label == y.Label {
				percent += int(min(x.Percent, y.Percent))
			}
		}
	}
	return min(1, float64(percent)/100)
}
