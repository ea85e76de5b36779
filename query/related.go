package query

import (
	"context"
	"fmt"

	"aurum/query/internal/drs"
	"aurum/query/internal/related"
)

// Limits on searches for related tables.
const (
	MaxRelated      = 10_000 // k
	MaxRelatedAsked = 2_000  // columns or tables asked about in one call, each of which has a search of its own
)

func relatedPrimitives() []primitive {
	k := parameter{name: "k", fallback: 10}
	view := []parameter{{name: "names", repeated: true, optional: true}, {name: "values", optional: true}, {name: "hops", fallback: 4}, k}
	return []primitive{
		{signature{"joinable", []parameter{{name: "column"}, k}}, "the columns of other tables that share the most values with it", (*run).joinable},
		{signature{"duplicates", []parameter{{name: "x", optional: true}}}, "tables that are copies or near copies, and how they differ", (*run).duplicates},
		{signature{"schemaComplement", []parameter{{name: "table"}, k}}, "tables that join it on a key, and add columns to its rows", (*run).schemaComplement},
		{signature{"viewSearch", view}, "sets of tables, with their joins, that together give these columns", (*run).viewSearch},
	}
}

func (r *run) relatedGraph() *related.Graph {
	snapshot := &r.engine.snapshot
	return &related.Graph{Catalog: snapshot.Catalog, Classes: snapshot.Classes, Reader: snapshot.Graph}
}

// bestForEach gathers the k best findings for each item of an argument.
func (r *run) bestForEach(ctx context.Context, call invocation, argument string, grain drs.Grain,
	find func(ctx context.Context, id uint32, k int) ([]drs.Finding, error),
) (*drs.Set, error) {
	input, err := r.setAs(ctx, call.arguments[argument], grain)
	if err != nil {
		return nil, err
	}
	k, err := r.count(call.arguments["k"], MaxRelated)
	if err != nil {
		return nil, err
	}
	if len(input.Items) > MaxRelatedAsked {
		return nil, r.program.ErrorAt(call.Pos, fmt.Sprintf("%s is asked about %d %ss, more than the limit of %d", call.Name, len(input.Items), argument, MaxRelatedAsked),
			"narrow them with AND or top")
	}
	var findings []drs.Finding
	for _, item := range input.Items {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		found, err := find(ctx, item.ID, k)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
		if err := r.checkRoom(call.Pos, len(findings)); err != nil {
			return nil, err
		}
	}
	return r.keep(call.Pos, drs.Derive(call.Name, grain, input, findings))
}
