package query

import (
	"context"
	"math"

	"aurum/lshshard"
	"aurum/query/gindex"
	"aurum/query/internal/drs"
)

// relationOf returns the edges of one kind from a least weight. Without one, weak pkfk guesses are left out.
func relationOf(kind lshshard.Kind, least *float64) gindex.Relation {
	var relation gindex.Relation
	relation[kind].On = true
	if least != nil {
		relation[kind].Min = lshshard.WeightOf(*least)
	} else if kind == lshshard.PKFK {
		relation[kind].Min = lshshard.BelievedKey
	}
	return relation
}

func eitherRelation(a, b gindex.Relation) gindex.Relation {
	for kind := range a {
		if !a[kind].On || b[kind].On && b[kind].Min < a[kind].Min {
			a[kind] = b[kind]
		}
	}
	return a
}

// follow makes the primitive that gives neighbours by one kind of edge or, without columns, the relation itself.
func follow(kind lshshard.Kind) implementation {
	return func(r *run, ctx context.Context, call invocation) (any, error) {
		relation := relationOf(kind, nil)
		if argument := call.arguments["min"]; argument.given() {
			least, err := r.fraction(argument)
			if err != nil {
				return nil, err
			}
			relation = relationOf(kind, &least)
		}
		if !call.arguments["x"].given() {
			return relation, nil
		}
		return r.neighbours(ctx, call, kind, relation)
	}
}

func (r *run) neighbours(ctx context.Context, call invocation, kind lshshard.Kind, relation gindex.Relation) (*drs.Set, error) {
	input, err := r.setAs(ctx, call.arguments["x"], drs.Columns)
	if err != nil {
		return nil, err
	}
	expansion := drs.Expand(input, kind, func(column uint32) (lshshard.Node, bool) {
		if !kind.JoinsClasses() {
			return 0, false
		}
		return r.engine.snapshot.Classes.Of(kind, column)
	})
	var edges []lshshard.Edge
	missing, err := r.engine.graph.Expand(ctx, expansion.Columns, relation, func(edge lshshard.Edge) error {
		edges = append(edges, edge)
		return r.checkRoom(call.Pos, len(edges))
	})
	if err != nil {
		return nil, err
	}
	r.gaps.add(unreachableReason, missing...)
	r.gaps.addUnprobed(relation, &r.engine.snapshot)
	return r.keep(call.Pos, expansion.Finish(call.Name, edges))
}

func (r *run) findPaths(ctx context.Context, call invocation) (any, error) {
	search, err := r.pathBounds(call)
	if err != nil {
		return nil, err
	}
	var ends [2]*drs.Set
	for i, name := range [...]string{"a", "b"} {
		end, err := r.set(ctx, call.arguments[name])
		if err != nil {
			return nil, err
		}
		search.Tables = search.Tables || end.Grain == drs.Tables
		if ends[i], err = r.regrain(call.Pos, end, drs.Columns); err != nil {
			return nil, err
		}
	}
	search.From, search.To = ends[0].IDs(), ends[1].IDs()
	found, err := r.engine.graph.Paths(ctx, search)
	if err != nil {
		return nil, err
	}
	r.gaps.add(unreachableReason, found.Missing...)
	r.gaps.addUnprobed(search.Relation, &r.engine.snapshot)
	paths := make([]drs.Path, len(found.Paths))
	for i, path := range found.Paths {
		paths[i] = path
	}
	return r.keep(call.Pos, drs.OnPaths(call.Name, ends[0], paths, found.Truncated || ends[1].Truncated))
}

func (r *run) pathBounds(call invocation) (search gindex.PathQuery, err error) {
	if search.Relation, err = r.relation(call.arguments["relation"]); err != nil {
		return search, err
	}
	if search.Hops, err = r.count(call.arguments["hops"], MaxHops); err != nil {
		return search, err
	}
	search.Limit, err = r.count(call.arguments["limit"], math.MaxInt32)
	search.Limit = min(search.Limit, MaxResults)
	return search, err
}
