package query

import (
	"cmp"
	"context"

	"aurum/lshshard"
	"aurum/query/internal/drs"
)

// present ranks a set, and gives it names in the chosen view.
func (e *Engine) present(ctx context.Context, set *drs.Set, options Options) (*Result, error) {
	result := &Result{Type: cmp.Or(options.Type, naturalType(set)), Truncated: set.Truncated}
	switch {
	case result.Type != PathsResult:
		return result, e.presentItems(ctx, set, options, result)
	case set.Trees != nil:
		for i, view := range cut(set.Trees, result) {
			result.Paths = append(result.Paths, e.nameTree(view))
			result.Paths[i].Explanation = e.explainTree(view, i, options)
		}
	case set.HasPaths:
		if options.Rank != "" {
			set = set.RankedBy(options.Rank)
		}
		for i, path := range cut(set.Paths, result) {
			result.Paths = append(result.Paths, e.namePath(path, path.Certainty()))
			result.Paths[i].Explanation = e.explainPath(set, path, i, options)
		}
	default:
		return result, e.presentChains(ctx, set, options, result)
	}
	return result, ctx.Err()
}

func (e *Engine) presentItems(ctx context.Context, set *drs.Set, options Options, result *Result) error {
	c, grain := e.Catalog(), drs.Columns
	if result.Type == TablesResult {
		grain = drs.Tables
	}
	set = set.As(grain, c)
	ranked, err := set.Ranked(ctx, cmp.Or(options.Rank, set.Ranking))
	if err != nil {
		return err
	}
	for i, item := range cut(ranked, result) {
		if err := ctx.Err(); err != nil {
			return err
		}
		detail, explanation := e.nameDetail(set.Details[item.ID]), e.explainItem(set, item.ID, i, options)
		if cmp.Or(options.Rank, set.Ranking) != "" {
			detail.Estimated = false // the score is no longer the count
		}
		if grain == drs.Tables {
			result.Tables = append(result.Tables, ScoredTable{c.Tables[item.ID].ID, item.Score, detail, explanation})
		} else {
			result.Columns = append(result.Columns, ScoredColumn{c.ColumnID(item.ID), item.Score, detail, explanation})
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

func (e *Engine) nameTree(view drs.JoinTree) Path {
	named := e.namePath(view.Joins, view.Score)
	for _, table := range view.Tables {
		named.Tables = append(named.Tables, e.Catalog().Tables[table].ID)
	}
	for _, match := range view.Gives {
		named.Gives = append(named.Gives, Given{match.Term, e.Catalog().ColumnID(match.ID)})
	}
	return named
}

func naturalType(set *drs.Set) ResultType {
	switch {
	case set.HasPaths || set.Trees != nil:
		return PathsResult
	case set.Grain == drs.Tables:
		return TablesResult
	default:
		return ColumnsResult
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
func (e *Engine) presentChains(ctx context.Context, set *drs.Set, options Options, result *Result) error {
	ranked, err := set.Ranked(ctx, cmp.Or(options.Rank, set.Ranking, drs.Certainty))
	if err != nil {
		return err
	}
	shown := map[lshshard.Edge][]drs.Path{} // by last hop
	hopCount := 0
	for _, item := range ranked {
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
		named := e.namePath(path, item.Score)
		named.Explanation = e.explainItem(set, item.ID, len(result.Paths), options)
		result.Paths = append(result.Paths, named)
	}
	return nil
}

func (e *Engine) namePath(path drs.Path, score float64) Path {
	named := Path{Score: score, Hops: make([]Edge, len(path)), Warnings: e.warningsFor(path)}
	for i, hop := range path {
		named.Hops[i] = e.nameEdge(hop)
	}
	return named
}

func (e *Engine) nameEdge(edge lshshard.Edge) Edge {
	named := Edge{From: e.Catalog().ColumnID(edge.From), To: e.Catalog().ColumnID(edge.To), Link: edge.Link, Also: e.furtherPairs(edge)}
	named.Note = e.noteOnEdge(&named)
	return named
}
