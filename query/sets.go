package query

import (
	"context"
	"errors"
	"fmt"
	"math"

	"aurum/lshshard"
	"aurum/query/internal/drs"
	"aurum/query/srql"
)

func setPrimitives() []primitive {
	x := parameter{name: "x"}
	properties := []parameter{x}
	for _, name := range []string{"type", "unique", "site", "source", "shape", "min_rows"} {
		properties = append(properties, parameter{name: name, optional: true})
	}
	reach := []parameter{x, {name: "relation"}, {name: "hops", fallback: 2}}
	return []primitive{
		{signature{"all", nil}, "every column", (*run).allColumns},
		{signature{"where", properties}, "those with the given properties", (*run).where},
		{signature{"contentSim", []parameter{{name: "x", optional: true}}}, "columns with like values, words or ranges", (*run).contentSim},
		{signature{"match", []parameter{x}}, "columns with like content and a similar name", (*run).matchColumns},
		{signature{"traverse", reach}, "all that lies within reach of x", (*run).traverse},
		{signature{"rank", []parameter{x, {name: "by"}}}, "the same results, by certainty or by coverage", (*run).rank},
		{signature{"top", []parameter{x, {name: "k"}}}, "the first k results", (*run).top},
	}
}

func (r *run) allColumns(_ context.Context, call invocation) (any, error) {
	matches := make([]drs.Match, r.engine.Catalog().ColumnCount())
	for column := range matches {
		matches[column] = drs.Match{ID: uint32(column), Certainty: 1}
	}
	return r.keep(call.Pos, drs.Lookup(call.Name, drs.Columns, matches))
}

func (r *run) contentSim(ctx context.Context, call invocation) (any, error) {
	if !call.arguments["x"].given() {
		return contentRelation(), nil
	}
	input, err := r.setAs(ctx, call.arguments["x"], drs.Columns)
	if err != nil {
		return nil, err
	}
	return r.stepFrom(ctx, call.Pos, input, contentRelation())
}

func (r *run) matchColumns(ctx context.Context, call invocation) (any, error) {
	input, err := r.setAs(ctx, call.arguments["x"], drs.Columns)
	if err != nil {
		return nil, err
	}
	byContent, err := r.stepFrom(ctx, call.Pos, input, contentRelation())
	if err != nil {
		return nil, err
	}
	byName, err := r.stepFrom(ctx, call.Pos, input, relationOf(lshshard.Name, nil))
	if err != nil {
		return nil, err
	}
	return r.combine(call.Pos, srql.And, byContent, byName)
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
