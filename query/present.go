package query

import (
	"context"

	"aurum/lshshard"
	"aurum/query/drs"
)

// present ranks a set, and gives it names in the chosen view.
func (e *Engine) present(ctx context.Context, set *drs.Set, view View) (*Result, error) {
	if view == "" {
		view = naturalView(set)
	}
	c := e.Catalog()
	result := &Result{View: view, Truncated: set.Truncated}
	switch {
	case view == ViewColumns:
		for _, item := range cut(set.As(drs.Columns, c).ByCertainty(), result) {
			result.Columns = append(result.Columns, ScoredColumn{c.ColumnID(item.ID), item.Certainty})
		}
	case view == ViewTables:
		for _, item := range cut(set.As(drs.Tables, c).ByCertainty(), result) {
			result.Tables = append(result.Tables, ScoredTable{c.Tables[item.ID].ID, item.Certainty})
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

func naturalView(set *drs.Set) View {
	switch {
	case set.HasPaths:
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
	return Edge{From: e.Catalog().ColumnID(edge.From), To: e.Catalog().ColumnID(edge.To), Link: edge.Link}
}
