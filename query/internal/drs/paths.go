package drs

import (
	"cmp"
	"slices"

	"aurum/query/internal/joins"
)

// OnPaths makes the set of the columns on paths, which start at columns of start.
// A column is as certain as the best path through it, times that path's start.
func OnPaths(primitive string, start *Set, paths []joins.Chain, truncated bool) *Set {
	type visit struct{ column, path uint32 }
	var visits []visit
	for i, path := range paths {
		for _, hop := range path {
			visits = append(visits, visit{hop.From, uint32(i)}, visit{hop.To, uint32(i)})
		}
	}
	slices.SortFunc(visits, func(a, b visit) int { return cmp.Or(cmp.Compare(a.column, b.column), cmp.Compare(a.path, b.path)) })
	visits = slices.Compact(visits)
	origin := func(path joins.Chain) Origin {
		from, _ := start.Find(path[0].From)
		return Origin{Certainty: from.Certainty * path.Certainty(), Input: start, From: path[0].From, Hops: path}
	}
	set := &Set{
		Primitive: primitive, Grain: Columns, HasPaths: true, Paths: paths,
		Truncated: truncated || start.Truncated, originCount: len(visits),
	}
	for _, v := range visits {
		set.add(v.column, origin(paths[v.path]).Certainty)
	}
	set.origins = func(id uint32) (origins []Origin) {
		for _, v := range within(visits, id, id+1, func(v visit) uint32 { return v.column }) {
			origins = append(origins, origin(paths[v.path]))
		}
		return origins
	}
	return set
}

// BestPath returns the edges on the best chain of an item of the set. An item that a lookup found has none.
func (s *Set) BestPath(id uint32) joins.Chain {
	var path joins.Chain
	for _, origin := range s.BestChain(id) {
		path = append(path, origin.Hops...)
	}
	return path
}
