package query

import (
	"cmp"
	"context"

	"aurum/lshshard"
	"aurum/query/drs"
)

// present ranks a set, and gives it names in the chosen view.
func (e *Engine) present(ctx context.Context, set *drs.Set, options Options) (*Result, error) {
	result := &Result{View: cmp.Or(options.View, naturalView(set)), Truncated: set.Truncated}
	switch {
	case result.View != ViewPaths:
		return result, e.presentItems(ctx, set, options, result)
	case set.Views != nil:
		for _, view := range cut(set.Views, result) {
			result.Paths = append(result.Paths, e.nameView(view))
		}
	case set.HasPaths:
		for _, path := range cut(set.Paths, result) {
			result.Paths = append(result.Paths, e.namePath(path, path.Certainty()))
		}
	default:
		return result, e.presentChains(ctx, set, result)
	}
	return result, ctx.Err()
}

func (e *Engine) presentItems(ctx context.Context, set *drs.Set, options Options, result *Result) error {
	c, grain := e.Catalog(), drs.Columns
	if result.View == ViewTables {
		grain = drs.Tables
	}
	set = set.As(grain, c)
	ranked, err := set.Ranked(ctx, cmp.Or(options.Rank, set.Ranking))
	if err != nil {
		return err
	}
	for _, item := range cut(ranked, result) {
		detail := e.nameDetail(set.Details[item.ID])
		if grain == drs.Tables {
			result.Tables = append(result.Tables, ScoredTable{ID: c.Tables[item.ID].ID, Score: item.Score, Detail: detail})
		} else {
			result.Columns = append(result.Columns, ScoredColumn{ID: c.ColumnID(item.ID), Score: item.Score, Detail: detail})
		}
	}
	return ctx.Err()
}

func (e *Engine) nameDetail(detail drs.Detail) Detail {
	c := e.Catalog()
	named := Detail{Estimated: detail.Estimated, Summary: detail.Summary, Matched: detail.Matched}
	for _, pair := range detail.Aligned {
		named.Aligned = append(named.Aligned, Pair{c.ColumnID(pair.From), c.ColumnID(pair.To), pair.Weight})
	}
	for _, column := range detail.Adds {
		named.Adds = append(named.Adds, c.Column(column).Name)
	}
	return named
}

func (e *Engine) nameView(view drs.View) Path {
	named := e.namePath(view.Joins, view.Score)
	for _, table := range view.Tables {
		named.Tables = append(named.Tables, e.Catalog().Tables[table].ID)
	}
	for _, match := range view.Gives {
		named.Gives = append(named.Gives, Given{match.Term, e.Catalog().ColumnID(match.ID)})
	}
	return named
}

func naturalView(set *drs.Set) View {
	switch {
	case set.HasPaths || set.Views != nil:
		return ViewPaths
	case set.Grain == drs.Tables:
		return ViewTables
	default:
		return ViewColumns
	}
}

func cut[T any](rows []T, result *Result) []T {
	if len(rows) > MaxResults {
		result.Truncated = true
		return rows[:MaxResults]
	}
	return rows
}

// presentChains shows a plain set as paths: the edges on each item's best chain, unless an earlier item had the same.
func (e *Engine) presentChains(ctx context.Context, set *drs.Set, result *Result) error {
	shown := map[lshshard.Edge][]drs.Path{} // by last hop
	hopCount := 0
	for _, item := range set.ByCertainty() {
		if err := ctx.Err(); err != nil {
			return err
		}
		path := set.BestPath(item.ID)
		if len(path) == 0 || path.Among(shown[path[len(path)-1]]) {
			continue
		}
		if hopCount += len(path); len(result.Paths) == MaxResults || hopCount > MaxResults*MaxHops {
			result.Truncated = true
			break
		}
		shown[path[len(path)-1]] = append(shown[path[len(path)-1]], path)
		result.Paths = append(result.Paths, e.namePath(path, item.Certainty))
	}
	return nil
}

func (e *Engine) namePath(path drs.Path, score float64) Path {
	named := Path{Score: score, Hops: make([]Edge, len(path))}
	for i, hop := range path {
		named.Hops[i] = e.nameEdge(hop)
	}
	return named
}

func (e *Engine) nameEdge(edge lshshard.Edge) Edge {
	return Edge{From: e.Catalog().ColumnID(edge.From), To: e.Catalog().ColumnID(edge.To), Link: edge.Link, Also: e.furtherPairs(edge)}
}
