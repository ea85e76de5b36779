// Package build is one member's part in computing a snapshot's edges. It uses no network and no clock.
package build

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"aurum/lshshard"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
)

// Inputs are the same on every member, apart from Self.
type Inputs struct {
	Classes *lshshard.Classes
	Owners  *lshshard.Owners
	Self    string
	// Joins are all overlap and pkfk edges, from child to key.
	Joins []lshshard.Edge
}

// Work counts what a member did in its own shards.
type Work struct{ Postings, Comparisons int64 }

// Worker computes in three rounds: Score, Cap and Finish. Each starts after every member has finished the one before,
// and can be repeated. If all members can Update, that stands for the first two rounds. The graph depends neither on
// that nor on the members. All methods are safe for concurrent use.
type Worker struct {
	in     Inputs
	change *change
	// next is the base for the next epoch, as yet with the rows that were carried over from the last.
	next atomic.Pointer[Base]
	// kept holds the neighbours that the member's classes have gained or dropped since the carried rows.
	offered, kept atomic.Pointer[neighbours]
}

// NewWorker prepares a member's work. The base is what Finish gave it in an earlier epoch, or nil.
func NewWorker(in Inputs, base *Base) *Worker {
	return &Worker{in: in, change: base.changeTo(in, worthUpdating)}
}

// CanUpdate reports whether the base is worth building on.
func (w *Worker) CanUpdate() bool { return w.change != nil }

// Score buckets the band keys of the member's own shards, and weighs the classes that meet there.
func (w *Worker) Score(ctx context.Context) (Work, error) {
	var ownShards [lshshard.Shards]bool
	for shard := range ownShards {
		ownShards[shard] = w.in.Owners.OfShard(shard) == w.in.Self
	}
	var postings, comparisons atomic.Int64
	classes := w.in.Classes
	found, next := newNeighbours(classes), &Base{classes: classes, members: w.in.Owners.Members(), rarity: score.NewRarity(classes.Specimens(lshshard.Cosine))}
	for kind := range lshshard.ClassKinds {
		relation := score.New(kind, classes.Specimens(kind), next.rarity)
		first, end := classes.Nodes(kind)
		keys := newKeyTable(classes, kind, relation.Bands())
		if err := keys.derive(ctx, relation, unmatched(catalog.Nones(int(end-first)))); err != nil {
			return Work{}, fmt.Errorf("making %s band keys: %w", kind, err)
		}
		search := bandSearch{relation, keys, keys.markCrowds(), first, &ownShards, found}
		err := eachTask(ctx, keys.bands, func(band int) {
			work := search.searchBand(ctx, band)
			postings.Add(work.Postings)
			comparisons.Add(work.Comparisons)
		})
		if err != nil {
			return Work{}, fmt.Errorf("scoring %s edges: %w", kind, err)
		}
		next.keys[kind] = keys
	}
	w.next.Store(next)
	w.offered.Store(found)
	return Work{postings.Load(), comparisons.Load()}, nil
}

// Update compares only in the buckets that the change touches, for the member's own classes.
func (w *Worker) Update(ctx context.Context) (work Work, _ error) {
	if !w.CanUpdate() {
		return work, errors.New("there is no epoch to build on")
	}
	base, classes, own := w.change.base, w.in.Classes, w.storedBy(w.in.Self)
	best := newNeighbours(classes)
	next := &Base{classes: classes, members: base.members, rarity: w.change.rarity, rows: newRows(len(best.lists), len(base.rows.ties))}
	for kind := range lshshard.ClassKinds {
		first, _ := classes.Nodes(kind)
		relation := score.New(kind, classes.Specimens(kind), next.rarity)
		next.keys[kind] = newKeyTable(classes, kind, relation.Bands())
		update := kindUpdate{w.change.kinds[kind], relation, base.keys[kind], next.keys[kind], first, own, next.rows, best, map[uint32]bool{}}
		update.carry(base, kind)
		comparisons, err := update.run(ctx)
		if err != nil {
			return work, fmt.Errorf("updating %s edges: %w", kind, err)
		}
		work.Comparisons += comparisons
	}
	w.next.Store(next)
	w.kept.Store(best)
	return work, nil
}

// Offered returns, after Score, the best candidates that start in a member's partitions.
func (w *Worker) Offered(member string) []lshshard.Edge {
	return w.offered.Load().collect(w.storedBy(member), nil, false)
}

// Cap takes what every member offered to this one, itself included, and keeps the best neighbours of each class.
func (w *Worker) Cap(ctx context.Context, offered [][]lshshard.Edge) error {
	if err := w.checkReceived(offered); err != nil {
		return fmt.Errorf("offered edges: %w", err)
	}
	kept := newNeighbours(w.in.Classes)
	for _, edges := range offered {
		err := eachSpan(ctx, len(edges), func(first, end int) {
			for _, edge := range edges[first:end] {
				kept.offer(edge.From, edge.To, edge.Weight)
			}
		})
		if err != nil {
			return fmt.Errorf("capping edges: %w", err)
		}
	}
	w.kept.Store(kept)
	return nil
}

// Kept returns, after Cap or Update, the reverses of the edges that were gained or dropped, that start in a member's partitions.
// Only the first of a partition's two owners sends them.
func (w *Worker) Kept(member string) []lshshard.Edge {
	led := w.partitionsWhere(func(owners []string) bool { return slices.Index(owners, w.in.Self) == 0 })
	return w.kept.Load().collect(led, w.storedBy(member), true)
}

type partitionSet struct {
	classes *lshshard.Classes
	has     [lshshard.Partitions]bool
}

func (s *partitionSet) holds(node lshshard.Node) bool {
	return s.has[s.classes.PartitionOf(node)]
}

func (w *Worker) storedBy(member string) *partitionSet {
	return w.partitionsWhere(func(owners []string) bool { return slices.Contains(owners, member) })
}

func (w *Worker) partitionsWhere(wanted func(owners []string) bool) *partitionSet {
	set := &partitionSet{classes: w.in.Classes}
	for partition := range set.has {
		set.has[partition] = wanted(w.in.Owners.OfPartition(partition))
	}
	return set
}
