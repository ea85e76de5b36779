package drs

import (
	"context"
	"slices"

	"aurum/query/internal/joins"
)

// Filter returns the items that pass a test, as a plain set.
func (s *Set) Filter(primitive string, keep func(Item) bool) *Set {
	set := &Set{Primitive: primitive, Grain: s.Grain, Truncated: s.Truncated, Ranking: s.Ranking}
	for _, item := range s.Items {
		if keep(item) {
			set.Items = append(set.Items, item)
			set.describe(item.ID, s, item.ID)
		}
	}
	set.origins = func(id uint32) []Origin { return s.passOn(id, id+1) }
	return set
}

// RankedBy returns the same results in another order. A path has one input, so either ranking orders paths by certainty.
func (s *Set) RankedBy(ranking Ranking) *Set {
	set := s.Filter("rank", func(Item) bool { return true })
	set.Ranking, set.HasPaths, set.Trees, set.originCount = ranking, s.HasPaths, s.Trees, len(s.Paths)
	set.Paths = slices.Clone(s.Paths)
	slices.SortStableFunc(set.Paths, joins.MostCertainFirst)
	return set
}

// Top returns the first k results in the set's own order: paths or trees if it has them, and else items.
func (s *Set) Top(ctx context.Context, k int) (*Set, error) {
	paths, trees := s.Paths[:min(k, len(s.Paths))], s.Trees[:min(k, len(s.Trees))]
	kept := map[uint32]bool{}
	for _, path := range paths {
		for _, hop := range path {
			kept[hop.From], kept[hop.To] = true, true
		}
	}
	for _, tree := range trees {
		for _, given := range tree.Gives {
			kept[given.ID] = true
		}
	}
	if !s.HasPaths && s.Trees == nil {
		ranked, err := s.Ranked(ctx, s.Ranking)
		if err != nil {
			return nil, err
		}
		for _, item := range ranked[:min(k, len(ranked))] {
			kept[item.ID] = true
		}
	}
	set := s.Filter("top", func(item Item) bool { return kept[item.ID] })
	set.HasPaths, set.Paths, set.Trees = s.HasPaths, paths, trees
	return set, nil
}
