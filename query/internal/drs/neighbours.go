package drs

import (
	"cmp"
	"slices"

	"aurum/lshshard"
)

// Expansion finds the neighbours of a set of columns by one kind of edge.
//
// Columns of one class have the same neighbours, so only the most certain of them is expanded, and stands for the
// others. Otherwise ten thousand columns named "id" would record a hundred million edges among themselves.
type Expansion struct {
	input *Set
	// Columns are those whose edges Finish needs, ascending.
	Columns []uint32
	alike   map[uint32][]uint32 // an edge's start → the input columns of its class
	inward  []lshshard.Edge     // to each expanded column from the next most certain of its class
}

// Expand starts an expansion. classOf returns a column's class for the kind, if it has one.
func Expand(input *Set, kind lshshard.Kind, classOf func(column uint32) (lshshard.Node, bool)) *Expansion {
	e := &Expansion{input: input, alike: map[uint32][]uint32{}}
	classes := map[lshshard.Node][]uint32{}
	for _, item := range input.byCertainty() {
		class, found := classOf(item.ID)
		if found {
			classes[class] = append(classes[class], item.ID)
		}
		if !found || len(classes[class]) == 1 {
			e.Columns = append(e.Columns, item.ID)
		}
	}
	slices.Sort(e.Columns)
	for _, members := range classes {
		if len(members) > 1 {
			best, second := members[0], members[1]
			e.alike[best], e.alike[second] = members, members
			e.inward = append(e.inward, lshshard.Edge{From: second, Link: lshshard.Link{To: best, Kind: kind, Weight: lshshard.FullWeight}})
		}
	}
	return e
}

// Finish makes the set of neighbours from the edges that leave Columns. It takes over edges.
func (e *Expansion) Finish(primitive string, edges []lshshard.Edge) *Set {
	edges = append(edges, e.inward...)
	slices.SortFunc(edges, func(a, b lshshard.Edge) int {
		return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.From, b.From), cmp.Compare(a.Flags, b.Flags))
	})
	set := &Set{Primitive: primitive, Grain: Columns, Truncated: e.input.Truncated, originCount: len(edges)}
	certainty := func(edge lshshard.Edge) float64 {
		from, _ := e.input.Find(edge.From)
		return from.Certainty * edge.Weight.Float()
	}
	for _, edge := range edges {
		set.add(edge.To, certainty(edge))
	}
	set.origins = func(id uint32) (origins []Origin) {
		arriving := within(edges, id, id+1, func(edge lshshard.Edge) uint32 { return edge.To })
		for i, edge := range arriving {
			origins = append(origins, Origin{
				Certainty: certainty(edge), Input: e.input, From: edge.From, Hops: arriving[i : i+1 : i+1], Alike: e.alike[edge.From],
			})
		}
		return origins
	}
	return set
}
