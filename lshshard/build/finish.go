package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/lshshard"
)

// Finish takes what every member's Kept gave for this one, itself included, and returns each of its partitions, even
// an empty one. Edges are sorted by From, Kind, To and Flags, and none repeats.
func (w *Worker) Finish(ctx context.Context, kept [][]lshshard.Edge) (map[int][]lshshard.Edge, error) {
	if w.kept.Load() == nil {
		return nil, errors.New("edges cannot be finished before they are capped")
	}
	if err := w.checkReceived(kept); err != nil {
		return nil, fmt.Errorf("kept edges: %w", err)
	}
	if err := w.checkJoins(); err != nil {
		return nil, fmt.Errorf("join edges: %w", err)
	}
	own := w.storedBy(w.in.Self)
	grouped := w.groupByStart(own, kept)
	err := eachTask(ctx, len(grouped), func(partition int) { grouped[partition] = sortGroups(grouped[partition]) })
	if err != nil {
		return nil, fmt.Errorf("sorting edges: %w", err)
	}
	partitions := map[int][]lshshard.Edge{}
	for partition, edges := range grouped {
		if own.has[partition] {
			partitions[partition] = edges
		}
	}
	return partitions, nil
}

// groupByStart is a counting sort of the member's edges by partition and From.
func (w *Worker) groupByStart(own *partitionSet, received [][]lshshard.Edge) [][]lshshard.Edge {
	capped := w.kept.Load()
	places := make([]int, w.in.Classes.End())
	w.eachOwnEdge(own, capped, received, func(edge lshshard.Edge) { places[edge.From]++ })
	var sizes [lshshard.Partitions]int
	for node, count := range places {
		size := &sizes[lshshard.PartitionOf(w.in.Catalog, lshshard.Node(node))]
		places[node] = *size
		*size += count
	}
	grouped := make([][]lshshard.Edge, lshshard.Partitions)
	for partition, size := range sizes {
		grouped[partition] = make([]lshshard.Edge, size)
	}
	w.eachOwnEdge(own, capped, received, func(edge lshshard.Edge) {
		grouped[lshshard.PartitionOf(w.in.Catalog, edge.From)][places[edge.From]] = edge
		places[edge.From]++
	})
	return grouped
}

func (w *Worker) eachOwnEdge(own *partitionSet, capped *neighbours, received [][]lshshard.Edge, visit func(lshshard.Edge)) {
	capped.visit(0, len(capped.lists), own, visit)
	for _, edges := range received {
		for _, edge := range edges {
			visit(edge)
		}
	}
	for _, edge := range w.in.Joins {
		if own.holds(edge.From) {
			visit(edge)
		}
		if own.holds(edge.To) {
			visit(edge.Reverse())
		}
	}
}

// sortGroups sorts each run of edges with one From, and keeps the heaviest of those that repeat.
func sortGroups(edges []lshshard.Edge) []lshshard.Edge {
	for start, end := 0, 0; start < len(edges); start = end {
		for end < len(edges) && edges[end].From == edges[start].From {
			end++
		}
		slices.SortFunc(edges[start:end], compareLinks)
	}
	return slices.Clone(slices.CompactFunc(edges, func(a, b lshshard.Edge) bool {
		return a.From == b.From && identity(a.Link) == identity(b.Link)
	}))
}

func compareLinks(a, b lshshard.Edge) int {
	if order := cmp.Compare(identity(a.Link), identity(b.Link)); order != 0 {
		return order
	}
	return cmp.Compare(strength(b.Link), strength(a.Link))
}

func identity(link lshshard.Link) uint64 {
	return uint64(link.Kind)<<40 | uint64(link.To)<<8 | uint64(link.Flags)
}

func strength(link lshshard.Link) uint64 {
	return uint64(link.Weight)<<32 | uint64(link.Contained)<<16 | uint64(link.Covered)<<8 | uint64(link.Grounds)
}
