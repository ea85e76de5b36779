package eval

import (
	"context"
	"math"

	"aurum/lshshard"
	"aurum/query/gindex"
	"aurum/query/internal/drs"
	"aurum/query/internal/joins"
	"aurum/query/internal/snapshot"
	"aurum/query/srql"
)

// primitiveOf names the primitive that follows each kind of edge.
var primitiveOf = [lshshard.KindCount]string{
	lshshard.Jaccard: "jaccardContentSim", lshshard.Cosine: "cosineSim", lshshard.Range: "rangeSim",
	lshshard.Name: "attributeNameSim", lshshard.Overlap: "overlap", lshshard.PKFK: "pkfkCandidate",
}

var contentRelation = snapshot.Relation(nil, lshshard.Jaccard, lshshard.Cosine, lshshard.Range)

func eitherRelation(a, b gindex.Relation) gindex.Relation {
	for kind := range a {
		if !a[kind].On || (b[kind].On && b[kind].Min < a[kind].Min) {
			a[kind] = b[kind]
		}
	}
	return a
}

// follow makes the primitive that gives neighbours by one kind of edge or, without columns, the relation itself.
func follow(kind lshshard.Kind) implementation {
	return func(r *run, ctx context.Context, call invocation) (any, error) {
		relation := snapshot.Relation(nil, kind)
		if argument := call.arguments["min"]; argument.given() {
			least, err := r.fraction(argument)
			if err != nil {
				return nil, err
			}
			relation = snapshot.Relation(&least, kind)
		}
		return r.apply(ctx, call, relation)
	}
}

func (r *run) contentSim(ctx context.Context, call invocation) (any, error) {
	return r.apply(ctx, call, contentRelation)
}

// apply gives the neighbours of a call's x by a relation or, without an x, the relation itself.
func (r *run) apply(ctx context.Context, call invocation, relation gindex.Relation) (any, error) {
	if !call.arguments["x"].given() {
		return relation, nil
	}
	input, err := r.setAs(ctx, call.arguments["x"], drs.Columns)
	if err != nil {
		return nil, err
	}
	return r.stepFrom(ctx, call.Pos, input, relation)
}

func (r *run) matchColumns(ctx context.Context, call invocation) (any, error) {
	input, err := r.setAs(ctx, call.arguments["x"], drs.Columns)
	if err != nil {
		return nil, err
	}
	byContent, err := r.stepFrom(ctx, call.Pos, input, contentRelation)
	if err != nil {
		return nil, err
	}
	byName, err := r.stepFrom(ctx, call.Pos, input, snapshot.Relation(nil, lshshard.Name))
	if err != nil {
		return nil, err
	}
	return r.combine(call.Pos, srql.And, byContent, byName)
}

// stepFrom returns the neighbours of some columns by every kind of a relation.
func (r *run) stepFrom(ctx context.Context, at srql.Pos, input *drs.Set, relation gindex.Relation) (all *drs.Set, err error) {
	for kind := range lshshard.KindCount {
		if !relation[kind].On {
			continue
		}
		var single gindex.Relation
		single[kind] = relation[kind]
		expansion := drs.Expand(input, kind, func(column uint32) (lshshard.Node, bool) { return r.Classes.Of(kind, column) })
		var edges []lshshard.Edge
		err = r.Expand(ctx, expansion.Columns, single, func(edge lshshard.Edge) error {
			edges = append(edges, edge)
			return r.checkRoom(at, len(edges))
		})
		if err != nil {
			return nil, err
		}
		found, err := r.keep(at, expansion.Finish(primitiveOf[kind], edges))
		if err != nil {
			return nil, err
		}
		if all, err = r.unite(at, all, found); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (r *run) findPaths(ctx context.Context, call invocation) (any, error) {
	query, err := r.pathBounds(call)
	if err != nil {
		return nil, err
	}
	var ends [2]*drs.Set
	for i, name := range [...]string{"a", "b"} {
		end, err := r.set(ctx, call.arguments[name])
		if err != nil {
			return nil, err
		}
		query.Tables = query.Tables || end.Grain == drs.Tables
		if ends[i], err = r.regrain(call.Pos, end, drs.Columns); err != nil {
			return nil, err
		}
	}
	query.From, query.To = ends[0].IDs(), ends[1].IDs()
	if err := r.expect(int64(query.Limit) * resultBytes); err != nil {
		return nil, err
	}
	query.Expect = func(edges int) error { return r.expect(int64(edges) * heldBytes) }
	found, err := r.Paths(ctx, query)
	if err != nil {
		return nil, err
	}
	paths := make([]joins.Chain, len(found.Paths))
	for i, path := range found.Paths {
		paths[i] = path
	}
	return r.keep(call.Pos, drs.OnPaths(call.Name, ends[0], paths, found.Truncated || ends[1].Truncated))
}

func (r *run) pathBounds(call invocation) (query gindex.PathQuery, err error) {
	if query.Relation, err = r.relation(call.arguments["relation"]); err != nil {
		return query, err
	}
	if query.Hops, err = r.count(call.arguments["hops"], MaxHops); err != nil {
		return query, err
	}
	query.Limit, err = r.count(call.arguments["limit"], math.MaxInt32)
	query.Limit = min(query.Limit, MaxResults)
	return query, err
}
