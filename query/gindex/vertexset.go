package gindex

import (
	"math/bits"
	"slices"
)

// vertexSet has one bit a vertex, so that it stays in the processor's cache.
type vertexSet []uint64

const wordBits = 64

// resized returns an empty set with room for so many vertices, in the memory of one that is empty.
func (set vertexSet) resized(vertices int) vertexSet {
	words := vertices/wordBits + 1
	return slices.Grow(set[:0], words)[:words]
}

func (set vertexSet) has(v vertex) bool { return set[v/wordBits]&(1<<(v%wordBits)) != 0 }
func (set vertexSet) add(v vertex)      { set[v/wordBits] |= 1 << (v % wordBits) }
func (set vertexSet) remove(v vertex)   { set[v/wordBits] &^= 1 << (v % wordBits) }

// empty takes out members, which must be all that the set has.
func (set vertexSet) empty(members []vertex) {
	if len(members) > len(set)/8 { // more than one to a cache line
		clear(set)
		return
	}
	for _, v := range members {
		set[v/wordBits] = 0
	}
}

// addAll adds vertices, and lists those that were new in the memory of added.
func (set vertexSet) addAll(added, vertices []vertex) []vertex {
	added = slices.Grow(added[:0], len(vertices))[:len(vertices)]
	count := 0
	for _, v := range vertices {
		added[count] = v
		count += oneIf(!set.has(v))
		set.add(v)
	}
	return added[:count]
}

// find appends the positions of the vertices that are in the set.
func (set vertexSet) find(positions []uint32, vertices []vertex) []uint32 {
	for i := set.skip(vertices, 0); i < len(vertices); i = set.skip(vertices, i+1) {
		positions = append(positions, uint32(i))
	}
	return positions
}

// skip returns the first position from i on whose vertex is in the set, or else the end.
func (set vertexSet) skip(vertices []vertex, i int) int {
	for i < len(vertices) && !set.has(vertices[i]) {
		i++
	}
	return i
}

// shared appends the vertices that another set has too. members lists the set.
func (set vertexSet) shared(both, members []vertex, other vertexSet) []vertex {
	if len(members) < len(set) {
		for _, v := range members {
			if other.has(v) {
				both = append(both, v)
			}
		}
		return both
	}
	for i, word := range set {
		for word &= other[i]; word != 0; word &= word - 1 {
			both = append(both, vertex(i*wordBits+bits.TrailingZeros64(word)))
		}
	}
	return both
}
