package drs

import (
	"cmp"
	"slices"

	"aurum/profile/catalog"
	"aurum/query/internal/joins"
)

// As returns the tables of a set's columns, or all the columns of its tables, or the set itself if it has that grain.
func (s *Set) As(grain Grain, c *catalog.Catalog) *Set {
	if s.Grain == grain {
		return s
	}
	set := &Set{Grain: grain, Truncated: s.Truncated, Ranking: s.Ranking}
	if grain == Tables {
		set.Primitive = "table"
		for _, column := range s.Items {
			set.add(c.TableOf(column.ID), column.Certainty)
		}
		if len(s.Details) > 0 {
			for _, column := range s.byScore() {
				set.describe(c.TableOf(column.ID), s, column.ID)
			}
		}
		set.origins = func(table uint32) []Origin { return s.passOn(c.ColumnsOf(table)) }
		return set
	}
	set.Primitive = "columns"
	for _, table := range s.Items {
		for column, end := c.ColumnsOf(table.ID); column < end; column++ {
			set.add(column, table.Certainty)
		}
	}
	set.origins = func(column uint32) []Origin { return s.passOn(c.TableOf(column), c.TableOf(column)+1) }
	return set
}

// WithoutPaths returns the same items as a plain set.
func (s *Set) WithoutPaths() *Set {
	plain := *s
	plain.HasPaths, plain.Paths, plain.Trees = false, nil, nil
	return &plain
}

// Union returns the items of either set, and the paths of both if both have paths. The sets have one grain.
func Union(a, b *Set) *Set {
	set := merge("OR", a, b, func(_, _ bool) bool { return true })
	if a.HasPaths && b.HasPaths {
		paths := slices.Concat(a.Paths, b.Paths)
		slices.SortFunc(paths, joins.BestFirst)
		set.HasPaths, set.Paths = true, slices.CompactFunc(paths, slices.Equal)
		set.originCount = len(set.Paths)
	}
	if a.Trees != nil && b.Trees != nil {
		set.Trees = mergeTrees(a.Trees, b.Trees)
		set.originCount = len(set.Trees)
	}
	return set
}

// Intersection returns the items of both sets, which have one grain.
func Intersection(a, b *Set) *Set {
	return merge("AND", a, b, func(inA, inB bool) bool { return inA && inB })
}

// Difference returns the items of a that are not in b. The sets have one grain.
func Difference(a, b *Set) *Set {
	return merge("EXCEPT", a, b, func(_, inB bool) bool { return !inB })
}

func merge(primitive string, a, b *Set, keep func(inA, inB bool) bool) *Set {
	set := &Set{Primitive: primitive, Grain: a.Grain, Truncated: a.Truncated || b.Truncated, Ranking: cmp.Or(a.Ranking, b.Ranking)}
	for left, right := a.Items, b.Items; len(left)+len(right) > 0; {
		inA := len(right) == 0 || len(left) > 0 && left[0].ID <= right[0].ID
		inB := len(left) == 0 || len(right) > 0 && right[0].ID <= left[0].ID
		var item Item
		if inA {
			item, left = left[0], left[1:]
		}
		if inB {
			item, right = Item{right[0].ID, max(item.Certainty, right[0].Certainty)}, right[1:]
		}
		if keep(inA, inB) {
			set.Items = append(set.Items, item)
			set.describe(item.ID, a, item.ID)
			set.describe(item.ID, b, item.ID)
		}
	}
	set.origins = func(id uint32) []Origin { return slices.Concat(a.passOn(id, id+1), b.passOn(id, id+1)) }
	return set
}
