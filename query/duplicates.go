package query

import (
	"context"

	"aurum/query/internal/drs"
)

func (r *run) duplicates(ctx context.Context, call invocation) (any, error) {
	if !call.arguments["x"].given() {
		return r.allDuplicates(ctx, call)
	}
	input, err := r.setAs(ctx, call.arguments["x"], drs.Tables)
	if err != nil {
		return nil, err
	}
	graph := r.relatedGraph()
	findings, truncated, err := r.engine.copies().Of(ctx, graph, input.IDs())
	if err != nil {
		return nil, err
	}
	r.gaps.add(unreachableReason, graph.Missing...)
	set := drs.Derive(call.Name, drs.Tables, input, findings)
	set.Truncated = set.Truncated || truncated
	return r.keep(call.Pos, set)
}

// allDuplicates has no input, so the tables that are copied stand in for one.
func (r *run) allDuplicates(ctx context.Context, call invocation) (*drs.Set, error) {
	graph := r.relatedGraph()
	findings, err := r.engine.copies().All(ctx, graph)
	if err != nil {
		return nil, err
	}
	r.gaps.add(unreachableReason, graph.Missing...)
	originals := make([]drs.Match, len(findings))
	for i, finding := range findings {
		originals[i] = drs.Match{ID: finding.From, Term: graph.Catalog.Tables[finding.From].ID.String(), Certainty: 1}
	}
	return r.keep(call.Pos, drs.Derive(call.Name, drs.Tables, drs.Lookup("name", drs.Tables, originals), findings))
}
