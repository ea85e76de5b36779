package eval

import (
	"cmp"
	"context"
	"fmt"

	"aurum/query/internal/drs"
	"aurum/query/internal/related"
	"aurum/query/internal/union"
)

// MaxRelatedAsked is how many columns or tables one call may ask about, since each has a search of its own.
const MaxRelatedAsked = 2_000

// bestForEach makes the primitive that gathers the k best findings for each item of an argument.
func bestForEach(argument string, grain drs.Grain, find func(r *run, ctx context.Context, id uint32, k int) ([]drs.Finding, error)) implementation {
	return func(r *run, ctx context.Context, call invocation) (any, error) {
		input, err := r.setAs(ctx, call.arguments[argument], grain)
		if err != nil {
			return nil, err
		}
		k, err := r.count(call.arguments["k"], related.MaxResults)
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
			found, err := find(r, ctx, item.ID, k)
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
}

func (r *run) joinable(ctx context.Context, column uint32, k int) ([]drs.Finding, error) {
	return related.Overlaps(ctx, r.Reader, column, k)
}

func (r *run) schemaComplement(ctx context.Context, table uint32, k int) ([]drs.Finding, error) {
	return related.SchemaComplements(ctx, r.Reader, table, k)
}

func (r *run) unions(ctx context.Context) (*union.Index, error) {
	index, err := r.indexes.Unions(ctx)
	meanings := r.indexes.Ranks.Meanings(r.model)
	if r.doubt = cmp.Or(r.modelDoubt, meanings.Doubt()); err == nil && meanings != nil {
		index = index.With(meanings)
	}
	return index, err
}

func (r *run) unionable(ctx context.Context, table uint32, k int) ([]drs.Finding, error) {
	index, err := r.unions(ctx)
	if err != nil {
		return nil, err
	}
	return index.Unionable(ctx, table, k)
}

func (r *run) entityComplement(ctx context.Context, table uint32, k int) ([]drs.Finding, error) {
	index, err := r.unions(ctx)
	if err != nil {
		return nil, err
	}
	return index.Complements(ctx, table, k)
}

func (r *run) duplicates(ctx context.Context, call invocation) (any, error) {
	if !call.arguments["x"].given() {
		return r.allDuplicates(ctx, call)
	}
	input, err := r.setAs(ctx, call.arguments["x"], drs.Tables)
	if err != nil {
		return nil, err
	}
	findings, truncated, err := r.indexes.Tables.CopiesOf(ctx, r.Reader, input.IDs()...)
	if err != nil {
		return nil, err
	}
	set := drs.Derive(call.Name, drs.Tables, input, findings)
	set.Truncated = set.Truncated || truncated
	return r.keep(call.Pos, set)
}

// allDuplicates has no input, so the tables that are copied stand in for one.
func (r *run) allDuplicates(ctx context.Context, call invocation) (*drs.Set, error) {
	findings, err := r.indexes.Tables.AllCopies(ctx, r.Reader)
	if err != nil {
		return nil, err
	}
	originals := make([]drs.Match, len(findings))
	for i, finding := range findings {
		originals[i] = drs.Match{ID: finding.From, Term: r.Catalog.Tables[finding.From].ID.String(), Certainty: 1}
	}
	return r.keep(call.Pos, drs.Derive(call.Name, drs.Tables, drs.Lookup("name", drs.Tables, originals), findings))
}
