// Package build is one member's part in computing a snapshot's edges. It uses no network and no clock.
package build

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"aurum/lshshard"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
)

// Inputs are the same on every member, apart from Self. The catalog must still have its sketches.
type Inputs struct {
	Catalog *catalog.Catalog
	Classes *lshshard.Classes
	Owners  *lshshard.Owners
	Self    string
	// Joins are all overlap and pkfk edges, from child to key.
	Joins []lshshard.Edge
}

// Work counts what a member did in its own shards.
type Work struct{ Postings, Comparisons int64 }

// Worker computes in three rounds: Score, Cap and Finish. Each starts after every member has finished the one before,
// and can be repeated. The graph does not depend on the members. All methods are safe for concurrent use.
type Worker struct {
	in            Inputs
	offered, kept atomic.Pointer[neighbours]
}

// NewWorker prepares a member's work, and does none of it.
func NewWorker(in Inputs) *Worker { return &Worker{in: in} }

// Score buckets the band keys of the member's own shards, and weighs the classes that meet there.
func (w *Worker) Score(ctx context.Context) (Work, error) {
	var ownShards [lshshard.Shards]bool
	for shard := range ownShards {
		ownShards[shard] = w.in.Owners.OfShard(shard) == w.in.Self
	}
	var postings, comparisons atomic.Int64
	found := newNeighbours(w.in.Classes)
	for kind := range lshshard.ClassKinds {
		relation, ok := score.New(kind, w.in.Catalog, w.in.Classes)
		if !ok {
			continue
		}
		first, end := w.in.Classes.Nodes(kind)
		keys, err := newKeyTable(ctx, relation, int(end-first))
		if err != nil {
			return Work{}, fmt.Errorf("making %s band keys: %w", kind, err)
		}
		search := bandSearch{relation, keys, first, &ownShards, found}
		err = eachTask(ctx, keys.bands, func(band int) {
			work := search.searchBand(ctx, band)
			postings.Add(work.Postings)
			comparisons.Add(work.Comparisons)
		})
		if err != nil {
			return Work{}, fmt.Errorf("scoring %s edges: %w", kind, err)
		}
	}
	w.offered.Store(found)
	return Work{postings.Load(), comparisons.Load()}, nil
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

// Kept returns, after Cap, the reverses of kept edges that start in a member's partitions.
// Only the first of a partition's two owners sends them.
func (w *Worker) Kept(member string) []lshshard.Edge {
	led := w.partitionsWhere(func(owners []string) bool { return slices.Index(owners, w.in.Self) == 0 })
	return w.kept.Load().collect(led, w.storedBy(member), true)
}

type partitionSet struct {
	cat *catalog.Catalog
	has [lshshard.Partitions]bool
}

func (s *partitionSet) holds(node lshshard.Node) bool {
	return s.has[lshshard.PartitionOf(s.cat, node)]
}

func (w *Worker) storedBy(member string) *partitionSet {
	return w.partitionsWhere(func(owners []string) bool { return slices.Contains(owners, member) })
}

func (w *Worker) partitionsWhere(wanted func(owners []string) bool) *partitionSet {
	set := &partitionSet{cat: w.in.Catalog}
	for partition := range set.has {
		set.has[partition] = wanted(w.in.Owners.OfPartition(partition))
	}
	return set
}
