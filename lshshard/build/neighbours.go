package build

import (
	"iter"
	"math"
	"slices"
	"sync"

	"aurum/lshshard"
)

// MaxNeighbours is how many neighbours a class keeps. It may end up with more, since an edge stays if either end keeps it.
const MaxNeighbours = 64

const lockStripes = 1024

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
	if len(list) == MaxNeighbours && candidate >= list[MaxNeighbours-1] {
		return
	}
	if place, known := slices.BinarySearch(list, candidate); !known {
		n.lists[from-n.first] = slices.Insert(list[:min(len(list), MaxNeighbours-1)], place, candidate)
	}
}

// edges yields the edges of the wanted classes. A nil receiver has none.
func (n *neighbours) edges(wanted func(from lshshard.Node) bool) iter.Seq[lshshard.Edge] {
	return func(yield func(lshshard.Edge) bool) {
		if n == nil {
			return
		}
		for kind := range lshshard.ClassKinds {
			for from, end := n.classes.Nodes(kind); from < end; from++ {
				if !wanted(from) {
					continue
				}
				for _, to := range n.lists[from-n.first] {
					if !yield(lshshard.Edge{From: from, Link: to.link(kind)}) {
						return
					}
				}
			}
		}
	}
}

// collect counts first, because growing a slice of millions of edges would double its memory.
func collect(edges iter.Seq[lshshard.Edge]) []lshshard.Edge {
	count := 0
	for range edges {
		count++
	}
	return slices.AppendSeq(make([]lshshard.Edge, 0, count), edges)
}
