package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/lshshard"
)

// Finish takes what every member's Kept gave for this one, itself included, and returns its partitions,
// with the base for a later epoch. Edges are sorted by From, Kind, To and Flags, and none repeats.
func (w *Worker) Finish(ctx context.Context, kept [][]lshshard.Edge) (lshshard.Share, *Base, error) {
	if w.kept.Load() == nil || w.next.Load() == nil {
		return lshshard.Share{}, nil, errors.New("edges cannot be finished before they are capped")
	}
	if err := w.checkReceived(kept); err != nil {
		return lshshard.Share{}, nil, fmt.Errorf("kept edges: %w", err)
	}
	if err := w.checkJoins(); err != nil {
		return lshshard.Share{}, nil, fmt.Errorf("join edges: %w", err)
	}
	own, next := w.storedBy(w.in.Self), *w.next.Load()
	next.rows = w.applyChanges(own, next.rows, kept)
	return w.share(own, w.ownJoins(own), next.rows), &next, ctx.Err()
}

// applyChanges gives the carried rows what their own classes, and those at the other ends, have gained and dropped.
func (w *Worker) applyChanges(own *partitionSet, carried *rows, received [][]lshshard.Edge) *rows {
	capped := w.kept.Load()
	each := func(visit func(class uint32, change tie)) {
		capped.visit(0, len(capped.lists), own, func(e lshshard.Edge) { visit(e.From-capped.first, newTie(e.To, e.Weight, keptHere)) })
		for _, edges := range received {
			for _, e := range edges {
				visit(e.From-capped.first, newTie(e.To, e.Weight, keptThere))
			}
		}
	}
	// A counting sort. Filling a row moves its start to its end, which is the next one's start.
	starts := make([]uint32, len(capped.lists)+2)
	each(func(class uint32, _ tie) { starts[class+2]++ })
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	changes := rows{starts, make([]tie, starts[len(starts)-1])}
	each(func(class uint32, change tie) {
		changes.ties[starts[class+1]] = change
		starts[class+1]++
	})
	room := len(changes.ties)
	if carried != nil {
		room += len(carried.ties)
	}
	changed := newRows(len(capped.lists), room)
	for class := range uint32(len(capped.lists)) {
		changed.addRow(carried.of(class), changes.of(class))
	}
	if carried == nil {
		changed.ties = slices.Clone(changed.ties) // most edges came from both ends
	}
	return changed
}

// ownJoins returns, sorted, the joins as seen from the member's own columns.
func (w *Worker) ownJoins(own *partitionSet) (edges []lshshard.Edge) {
	for _, edge := range w.in.Joins {
		if own.holds(edge.From) {
			edges = append(edges, edge)
		}
		if own.holds(edge.To) {
			edges = append(edges, edge.Reverse())
		}
	}
	slices.SortFunc(edges, compareEdges)
	return slices.CompactFunc(edges, func(a, b lshshard.Edge) bool { return a.From == b.From && identity(a.Link) == identity(b.Link) })
}

func (w *Worker) share(own *partitionSet, joins []lshshard.Edge, ties *rows) lshshard.Share {
	classes, offset := w.in.Classes, w.in.Classes.Catalog().ColumnCount()
	share := lshshard.Share{Edges: len(joins) + len(ties.ties), Rows: min(len(joins), int(offset))}
	var joinsIn [lshshard.Partitions][]int32
	for i, edge := range joins {
		joinsIn[classes.PartitionOf(edge.From)] = append(joinsIn[classes.PartitionOf(edge.From)], int32(i))
	}
	var classesIn [lshshard.Partitions][lshshard.ClassKinds][]lshshard.Node
	for kind := range lshshard.ClassKinds {
		for class, end := classes.Nodes(kind); class < end; class++ {
			if len(ties.of(class-offset)) > 0 {
				list := &classesIn[classes.PartitionOf(class)][kind]
				*list, share.Rows = append(*list, class), share.Rows+1
			}
		}
	}
	share.Partitions = func(yield func(int, []lshshard.Edge) bool) {
		var edges []lshshard.Edge
		for partition, owned := range own.has {
			edges = edges[:0]
			for _, i := range joinsIn[partition] {
				edges = append(edges, joins[i])
			}
			for kind, list := range classesIn[partition] {
				for _, class := range list {
					for _, t := range ties.of(class - offset) {
						edges = append(edges, lshshard.Edge{From: class, Link: lshshard.Link{To: t.to(), Weight: t.weight(), Kind: lshshard.Kind(kind)}})
					}
				}
			}
			if owned && !yield(partition, edges) {
				return
			}
		}
	}
	return share
}

// compareEdges puts the heaviest first of those that repeat.
func compareEdges(a, b lshshard.Edge) int {
	if a.From != b.From {
		return cmp.Compare(a.From, b.From)
	}
	return cmp.Or(cmp.Compare(identity(a.Link), identity(b.Link)), cmp.Compare(strength(b.Link), strength(a.Link)))
}

func identity(link lshshard.Link) uint64 {
	return uint64(link.Kind)<<40 | uint64(link.To)<<8 | uint64(link.Flags)
}

func strength(link lshshard.Link) uint64 {
	return uint64(link.Weight)<<32 | uint64(link.Contained)<<16 | uint64(link.Covered)<<8 | uint64(link.Grounds)
}
