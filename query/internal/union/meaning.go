package union

import (
	"slices"

	"aurum/query/sentence"
)

const (
	// meaningShare is the part of two tables' likeness that comes from the model.
	meaningShare = 0.25
	// leastMeant is the likeness of two names from which they begin to say the same.
	leastMeant = 0.45
	// maxMeantPairs is the most pairs of columns of two tables that are compared by meaning.
	maxMeantPairs = 10_000
)

// Meanings gives a model's vectors. One that is not yet computed is nil.
type Meanings interface {
	// Headings is by table, for the names of all its columns.
	Headings() []sentence.Vector
	OfName(name string) sentence.Vector
}

// With returns an index that also compares names by their meaning.
func (x *Index) With(meanings Meanings) *Index {
	next := *x
	next.meanings = meanings
	return &next
}

func (x *Index) prepare(table uint32) *prepared {
	p := prepare(x.cat.Tables[table], x.rarity)
	if x.meanings != nil {
		p.heading = x.meanings.Headings()[table]
		for i := range p.columns {
			p.columns[i].meaning = x.meanings.OfName(p.columns[i].Name)
		}
	}
	return p
}

// withMeant puts before the candidates the tables that are closest in meaning, which may share no word.
func (x *Index) withMeant(candidates []Result, asked uint32) []Result {
	if x.meanings == nil {
		return candidates
	}
	var meant []Result
	headings := x.meanings.Headings()
	for table, heading := range headings {
		if likeness := heading.Likeness(headings[asked]); likeness > leastMatch && uint32(table) != asked {
			meant = append(meant, Result{Table: uint32(table), Score: likeness})
		}
	}
	slices.SortFunc(meant, bestFirst)
	meant = meant[:min(len(meant), shortlist/4)]
	return append(meant, slices.DeleteFunc(candidates, func(c Result) bool {
		return slices.ContainsFunc(meant, func(m Result) bool { return m.Table == c.Table })
	})...)
}

// withMeaning blends the likeness of two tables' words with that of their meaning, if both have one.
func withMeaning(likeness float64, a, b *prepared) float64 {
	if a.heading == nil || b.heading == nil {
		return likeness
	}
	return (1-meaningShare)*likeness + meaningShare*min(max(a.heading.Likeness(b.heading), 0), 1)
}

// meantAlike is how sure the model is that two names say the same.
func meantAlike(a, b *column) float64 {
	return min(max(a.meaning.Likeness(b.meaning)-leastMeant, 0)/(1-leastMeant), 1)
}
