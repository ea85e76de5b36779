package drs

import (
	"cmp"
	"slices"

	"aurum/lshshard"
)

// Path is one or more edges in travel order.
type Path []lshshard.Edge

// Certainty is the product of the path's weights.
func (p Path) Certainty() float64 {
	product := 1.0
	for _, hop := range p {
		product *= hop.Weight.Float()
	}
	return product
}

// OnPaths makes the set of the columns on paths, which start at columns of start.
// A column is as certain as the best path through it, times that path's start.
func OnPaths(primitive string, start *Set, paths []Path, truncated bool) *Set {
	type visit struct{ column, path uint32 }
	var visits []visit
	for i, path := range paths {
		for _, hop := range path {
			visits = append(visits, visit{hop.From, uint32(i)}, visit{hop.To, uint32(i)})
		}
	}
	slices.SortFunc(visits, func(a, b visit) int { return cmp.Or(cmp.Compare(a.column, b.column), cmp.Compare(a.path, b.path)) })
	visits = slices.Compact(visits)
	origin := func(path Path) Origin {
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

// mergePaths returns each path once: shortest first, then most certain.
func mergePaths(a, b []Path) []Path {
	paths := slices.Concat(a, b)
	slices.SortFunc(paths, func(a, b Path) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(b.Certainty(), a.Certainty()), slices.CompareFunc(a, b, compareHops))
	})
	return slices.CompactFunc(paths, slices.Equal)
}

func compareHops(a, b lshshard.Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Flags, b.Flags))
}

// Among reports whether the path is one of the others.
func (p Path) Among(others []Path) bool {
	return slices.ContainsFunc(others, func(other Path) bool { return slices.Equal(p, other) })
}

// BestPath returns the edges on the best chain of an item of the set. An item that a lookup found has none.
func (s *Set) BestPath(id uint32) Path {
	var path Path
	for _, origin := range s.BestChain(id) {
		path = append(path, origin.Hops...)
	}
	return path
}
