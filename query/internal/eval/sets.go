package eval

import (
	"context"
	"errors"
	"fmt"
	"math"

	"aurum/query/internal/drs"
	"aurum/query/srql"
)

func (r *run) allColumns(_ context.Context, call invocation) (any, error) {
	matches := make([]drs.Match, r.Catalog.ColumnCount())
	for column := range matches {
		matches[column] = drs.Match{ID: uint32(column), Certainty: 1}
	}
	return r.keep(call.Pos, drs.Lookup(call.Name, drs.Columns, matches))
}

func (r *run) rank(ctx context.Context, call invocation) (any, error) {
	set, err := r.set(ctx, call.arguments["x"])
	if err != nil {
		return nil, err
	}
	by, ok := call.arguments["by"].content.(*srql.String)
	if !ok || drs.Ranking(by.Value) != drs.Certainty && drs.Ranking(by.Value) != drs.Coverage {
		return nil, r.program.ErrorAt(call.arguments["by"].at, "unknown ranking", `write "certainty" or "coverage"`)
	}
	return r.keep(call.Pos, set.RankedBy(drs.Ranking(by.Value)))
}

func (r *run) top(ctx context.Context, call invocation) (any, error) {
	set, err := r.set(ctx, call.arguments["x"])
	if err != nil {
		return nil, err
	}
	k, err := r.count(call.arguments["k"], math.MaxInt32)
	if err != nil {
		return nil, err
	}
	if set, err = set.Top(ctx, k); err != nil {
		return nil, r.placeRankingError(call.Pos, err)
	}
	return r.keep(call.Pos, set)
}

// placeRankingError makes a ranking that ran out of steps a fault of the program. Other errors pass.
func (r *run) placeRankingError(at srql.Pos, err error) error {
	if !errors.Is(err, drs.ErrTooManyOrigins) {
		return err
	}
	return r.program.ErrorAt(at, fmt.Sprintf("ranking by coverage takes more than the limit of %d steps", drs.MaxCoverageSteps),
		"start from fewer columns, or rank by certainty")
}

func convertTo(grain drs.Grain) implementation {
	return func(r *run, ctx context.Context, call invocation) (any, error) {
		set, err := r.setAs(ctx, call.arguments["x"], grain)
		if err != nil {
			return nil, err
		}
		return set.WithoutPaths(), nil
	}
}
