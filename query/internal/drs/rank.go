package drs

import (
	"cmp"
	"context"
	"slices"
)

// Ranking is an order of a set's items. The empty one is by count, where a primitive gave one, and else by certainty.
type Ranking string

// The rankings.
const (
	Certainty Ranking = "certainty"
	Coverage  Ranking = "coverage" // by how many of the query's inputs lead to an item
)

// Scored is an item with its score in some ranking.
type Scored struct {
	Item
	Score float64
}

// Ranked returns the items best first. Equal scores are ordered by certainty, and then as in the catalog.
func (s *Set) Ranked(ctx context.Context, ranking Ranking) ([]Scored, error) {
	switch ranking {
	case Coverage:
		return s.byCoverage(ctx)
	case Certainty:
		return s.byCertainty(), nil
	default:
		return s.byScore(), nil
	}
}

func (s *Set) byCertainty() []Scored {
	return s.sortedBy(func(item Item) float64 { return item.Certainty })
}

func (s *Set) byScore() []Scored {
	return s.sortedBy(func(item Item) float64 { return cmp.Or(float64(s.Details[item.ID].Count), item.Certainty) })
}

func (s *Set) sortedBy(score func(Item) float64) []Scored {
	scored := make([]Scored, len(s.Items))
	for i, item := range s.Items {
		scored[i] = Scored{item, score(item)}
	}
	slices.SortFunc(scored, func(a, b Scored) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Certainty, a.Certainty), cmp.Compare(a.ID, b.ID))
	})
	return scored
}
