package overlay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"aurum/lshshard"
	"aurum/query/gindex"
	"aurum/query/internal/snapshot"
)

// verdictGraph moves keys from deprecated tables, and to certified ones, where a table could stand in for another.
// Which keys move depends on the graph, so it is worked out at the first read.
type verdictGraph struct {
	snapshot *snapshot.Snapshot

	mutex   sync.Mutex
	amended gindex.Reader
}

// WithVerdicts returns the snapshot with the tags certified and deprecated laid over its keys.
func WithVerdicts(s *snapshot.Snapshot) *snapshot.Snapshot {
	if !s.HasVerdicts() {
		return s
	}
	judged := *s
	judged.Graph = &verdictGraph{snapshot: s}
	return &judged
}

func (g *verdictGraph) Neighbours(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
	if !request.Kinds.Has(lshshard.PKFK) {
		return g.snapshot.Graph.Neighbours(ctx, request)
	}
	amended, err := g.load(ctx)
	if err != nil {
		return gindex.Adjacency{}, err
	}
	return amended.Neighbours(ctx, request)
}

// load keeps nothing that was worked out without a part of the graph.
func (g *verdictGraph) load(ctx context.Context) (gindex.Reader, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.amended != nil {
		return g.amended, nil
	}
	r, keys := g.snapshot.NewReader(), snapshot.Relation(new(0.0), lshshard.PKFK)
	var tagged []uint32
	for table := range uint32(len(r.Catalog.Tables)) {
		if standing := r.Standing(table); standing == snapshot.Trusted || standing == snapshot.OutOfUse {
			tagged = append(tagged, table)
		}
	}
	children := map[uint32][]lshshard.Edge{}
	err := r.Expand(ctx, r.Columns(tagged...), keys, func(edge lshshard.Edge) error {
		if edge.Flags&lshshard.Reversed != 0 {
			children[edge.To] = nil
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = r.Expand(ctx, slices.Sorted(maps.Keys(children)), keys, func(edge lshshard.Edge) error {
		if edge.Flags&lshshard.Reversed == 0 {
			children[edge.From] = append(children[edge.From], edge)
		}
		return nil
	})
	amended := &amendedGraph{g.snapshot.Graph, map[lshshard.Node][]amendment{}}
	for _, edges := range children {
		g.moveKey(amended, edges)
	}
	if err == nil && !r.Unreachable {
		g.amended = amended
	}
	return amended, err
}

// moveKey takes one child's keys. What its source declares, or a curator confirmed, stays.
func (g *verdictGraph) moveKey(amended *amendedGraph, edges []lshshard.Edge) {
	s := g.snapshot
	at := slices.IndexFunc(edges, func(e lshshard.Edge) bool { return e.Weight >= lshshard.BelievedKey })
	if at < 0 || slices.ContainsFunc(edges, func(e lshshard.Edge) bool { return e.Flags&(lshshard.Declared|lshshard.Confirmed) != 0 }) {
		return
	}
	believed, best := edges[at], edges[at]
	parent := s.Catalog.TableOf(believed.To)
	standing := func(e lshshard.Edge) snapshot.Standing { return s.Standing(s.Catalog.TableOf(e.To)) }
	for _, e := range edges {
		// A certified table takes the keys of its own versions. Only a deprecated one yields to any with the same values.
		version := s.Roles.Original(s.Catalog.TableOf(e.To)) == s.Roles.Original(parent)
		if e.Grounds.Doubt().StandsIn() && (version || standing(believed) == snapshot.OutOfUse && !s.Roles.Derived(s.Catalog.TableOf(e.To))) &&
			cmp.Or(cmp.Compare(standing(e), standing(best)), cmp.Compare(e.Weight, best.Weight)) > 0 {
			best = e
		}
	}
	if best == believed || standing(best) != snapshot.Trusted && standing(believed) != snapshot.OutOfUse {
		return
	}
	best.Weight, best.Grounds = believed.Weight, lshshard.GroundsOf(best.Grounds.Names(), lshshard.NoDoubt)
	believed.Weight = lshshard.WeightOf(lshshard.StandInShare * believed.Weight.Float())
	believed.Grounds = lshshard.GroundsOf(believed.Grounds.Names(), lshshard.Overruled)
	for _, e := range []lshshard.Edge{best, believed} {
		amended.amend(e.From, amendment{link: e.Link, replace: true})
	}
}
