package snapshot

import (
	"context"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/query/gindex"
)

// batchSize is how many nodes a listing of the whole graph reads at a time.
const batchSize = 1024

// Gap is a site whose part an answer lacks.
type Gap struct {
	Site, Reason string
	// Withheld marks what the site chooses not to share. An answer warns of it, and is still complete.
	Withheld bool
}

// Reader reads a snapshot for one question. Every read of the graph goes through it, so no gap goes unreported.
type Reader struct {
	*Snapshot
	// Unreachable says that a part of the graph could not be read. Asking again may give more.
	Unreachable bool

	gaps map[string]Gap // the first for each site, and a failure before what is withheld
}

// NewReader starts a question.
func (s *Snapshot) NewReader() *Reader { return &Reader{Snapshot: s, gaps: map[string]Gap{}} }

// Lack records gaps in the answer.
func (r *Reader) Lack(gaps ...Gap) {
	for _, gap := range gaps {
		if first, found := r.gaps[gap.Site]; !found || first.Withheld {
			r.gaps[gap.Site] = gap
		}
	}
}

// Gaps lists the sites that the reads so far have lacked.
func (r *Reader) Gaps() (gaps []Gap) {
	for _, site := range slices.Sorted(maps.Keys(r.gaps)) {
		gaps = append(gaps, r.gaps[site])
	}
	return gaps
}

// Neighbours implements gindex.Reader.
func (r *Reader) Neighbours(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
	adjacency, err := r.Graph.Neighbours(ctx, request)
	for _, site := range adjacency.Missing {
		r.Unreachable = true
		r.Lack(Gap{Site: site, Reason: "its part of the graph could not be reached"})
	}
	if request.Kinds.Has(lshshard.Overlap) || request.Kinds.Has(lshshard.PKFK) {
		for _, site := range r.Unprobed {
			r.Lack(Gap{Site: site, Reason: "it has not yet looked for joins to its keys in this snapshot"})
		}
	}
	return adjacency, err
}

func (r *Reader) index() *gindex.Graph {
	return &gindex.Graph{Catalog: r.Catalog, Classes: r.Classes, Reader: r}
}

// Expand visits every edge of a relation that leaves one of the columns.
func (r *Reader) Expand(ctx context.Context, columns []lshshard.Node, relation gindex.Relation, visit func(lshshard.Edge) error) error {
	return r.index().Expand(ctx, columns, relation, visit)
}

// ExpandRange is Expand for the columns from first up to end.
func (r *Reader) ExpandRange(ctx context.Context, first, end lshshard.Node, relation gindex.Relation, visit func(lshshard.Edge) error) error {
	return InBatches(ctx, first, end, func(columns []lshshard.Node) error { return r.Expand(ctx, columns, relation, visit) })
}

// Paths lists the paths between two sets of columns.
func (r *Reader) Paths(ctx context.Context, query gindex.PathQuery) (gindex.PathResult, error) {
	return r.index().Paths(ctx, query)
}

// Relation follows the edges of some kinds from a least weight. Without one, it leaves out guesses at foreign keys.
func Relation(least *float64, kinds ...lshshard.Kind) (relation gindex.Relation) {
	for _, kind := range kinds {
		relation[kind].On = true
		if least != nil {
			relation[kind].Min = lshshard.WeightOf(*least)
		} else if kind == lshshard.PKFK {
			relation[kind].Min = lshshard.BelievedKey
		}
	}
	return relation
}

// InBatches hands over a range of nodes a part at a time, so that memory stays bounded.
func InBatches(ctx context.Context, first, end lshshard.Node, handle func([]lshshard.Node) error) error {
	for first < end {
		if err := ctx.Err(); err != nil {
			return err
		}
		nodes := make([]lshshard.Node, min(batchSize, end-first))
		for i := range nodes {
			nodes[i] = first
			first++
		}
		if err := handle(nodes); err != nil {
			return err
		}
	}
	return nil
}
