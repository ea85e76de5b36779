package build

import (
	"context"
	"math"
	"slices"
	"sync"

	"aurum/lshshard"
)

// MaxNeighbours is how many neighbours a class keeps. It may end up with more, since an edge stays if either end keeps it.
const MaxNeighbours = 64

const (
	lockStripes = 1024
	// firstRoom is enough for most classes that have neighbours at all.
	firstRoom = 4
)

// neighbour packs a weight and a node so that ascending order is best first: by weight, then by lower node.
type neighbour uint64

func newNeighbour(to lshshard.Node, weight lshshard.Weight) neighbour {
	return neighbour(lshshard.FullWeight-weight)<<32 | neighbour(to)
}

func (n neighbour) link(kind lshshard.Kind) lshshard.Link {
	return lshshard.Link{To: lshshard.Node(n & math.MaxUint32), Weight: lshshard.FullWeight - lshshard.Weight(n>>32), Kind: kind}
}

// neighbours holds the best neighbours of each class. What it holds does not depend on the order of the offers.
type neighbours struct {
	classes *lshshard.Classes
	first   lshshard.Node
	lists   [][]neighbour
	locks   [lockStripes]sync.Mutex
}

func newNeighbours(classes *lshshard.Classes) *neighbours {
	first, _ := classes.Nodes(lshshard.Jaccard)
	return &neighbours{classes: classes, first: first, lists: make([][]neighbour, classes.End()-first)}
}

// offer is safe for concurrent use.
func (n *neighbours) offer(from, to lshshard.Node, weight lshshard.Weight) {
	lock := &n.locks[from%lockStripes]
	lock.Lock()
	defer lock.Unlock()
	list, candidate := n.lists[from-n.first], newNeighbour(to, weight)
	if list == nil {
		list = make([]neighbour, 0, firstRoom)
	}
	if len(list) == 0 || candidate > list[len(list)-1] {
		if len(list) < MaxNeighbours {
			n.lists[from-n.first] = append(list, candidate)
		}
		return
	}
	if place, known := slices.BinarySearch(list, candidate); !known {
		n.lists[from-n.first] = slices.Insert(list[:min(len(list), MaxNeighbours-1)], place, candidate)
	}
}

// subtract turns a class's list into how it differs from an earlier one. A neighbour that was dropped has no weight.
func (n *neighbours) subtract(from lshshard.Node, before []neighbour) {
	slices.Sort(before)
	list, dropped := n.lists[from-n.first], []neighbour(nil)
	for _, old := range before {
		if _, kept := slices.BinarySearch(list, old); !kept {
			dropped = append(dropped, newNeighbour(lshshard.Node(old&math.MaxUint32), 0))
		}
	}
	n.lists[from-n.first] = append(slices.DeleteFunc(list, func(now neighbour) bool {
		_, known := slices.BinarySearch(before, now)
		return known
	}), dropped...)
}

// visit passes on the edges of the wanted classes in a half-open range of lists.
func (n *neighbours) visit(first, end int, wanted *partitionSet, visit func(lshshard.Edge)) {
	for kind := range lshshard.ClassKinds {
		from, to := n.classes.Nodes(kind)
		for from, to = max(from, n.first+lshshard.Node(first)), min(to, n.first+lshshard.Node(end)); from < to; from++ {
			if list := n.lists[from-n.first]; len(list) > 0 && wanted.holds(from) {
				for _, other := range list {
					visit(lshshard.Edge{From: from, Link: other.link(kind)})
				}
			}
		}
	}
}

// collect lists the edges from some partitions into others, or into any if that is nil. A nil receiver has none.
// It counts first, because growing a slice of millions of edges would double its memory.
func (n *neighbours) collect(from, into *partitionSet, reversed bool) []lshshard.Edge {
	if n == nil {
		return nil
	}
	places := make([]int, len(n.lists)/spanSize+2)
	_ = eachSpan(context.Background(), len(n.lists), func(first, end int) { // only cancelling fails it
		count := 0
		n.visit(first, end, from, func(edge lshshard.Edge) {
			if into == nil || into.holds(edge.To) {
				count++
			}
		})
		places[first/spanSize+1] = count
	})
	for span := 1; span < len(places); span++ {
		places[span] += places[span-1]
	}
	edges := make([]lshshard.Edge, places[len(places)-1])
	_ = eachSpan(context.Background(), len(n.lists), func(first, end int) {
		place := places[first/spanSize]
		n.visit(first, end, from, func(edge lshshard.Edge) {
			if into != nil && !into.holds(edge.To) {
				return
			}
			if reversed {
				edge.From, edge.To = edge.To, edge.From
			}
			edges[place] = edge
			place++
		})
	})
	return edges
}
