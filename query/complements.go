package query

import (
	"context"

	"aurum/lshshard"
	"aurum/query/internal/drs"
	"aurum/query/internal/related"
)

func (r *run) schemaComplement(ctx context.Context, call invocation) (any, error) {
	r.gaps.addUnprobed(relationOf(lshshard.PKFK, nil), &r.engine.snapshot)
	return r.bestForEach(ctx, call, "table", drs.Tables, func(ctx context.Context, table uint32, k int) ([]drs.Finding, error) {
		graph := r.relatedGraph()
		findings, err := related.SchemaComplements(ctx, graph, table, k)
		r.gaps.add(unreachableReason, graph.Missing...)
		return findings, err
	})
}
