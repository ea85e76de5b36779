package eval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/figure"
	"aurum/query/internal/joins"
)

// present ranks a set, and lists it as the options ask.
func (r *run) present(ctx context.Context, set *drs.Set, options Options) (result *Result, err error) {
	result = &Result{Type: cmp.Or(options.Type, naturalType(set)), Truncated: set.Truncated, Gaps: r.Gaps()}
	options.Limit = min(cmp.Or(options.Limit, MaxResults), MaxResults)
	if err := r.expect(int64(min(len(set.Items)+len(set.Paths), options.Limit)) * resultBytes); err != nil {
		return nil, err
	}
	switch {
	case result.Type != PathsResult:
		err = r.presentItems(ctx, set, options, result)
	case set.Trees != nil:
		for i, tree := range cut(set.Trees, options.Limit, result) {
			result.Paths = append(result.Paths, Path{r.pathOfTree(tree), r.explainTree(tree, options.at(i))})
		}
	case set.Routes != nil && options.Rank == "":
		for i, path := range cut(set.Routes, options.Limit, result) {
			result.Paths = append(result.Paths, Path{path, r.explainPath(set, set.Paths[i], path.Hops, options.at(i))})
		}
		if len(set.Routes) > 0 && set.Routes[0].Doubt != "" {
			result.Doubt = "no convincing way to join these tables was found: what follows are guesses"
		}
	case set.HasPaths:
		if options.Rank != "" {
			set = set.RankedBy(options.Rank)
		}
		for i, chain := range cut(set.Paths, options.Limit, result) {
			path := joins.PathOf(r.Snapshot, chain, chain.Certainty())
			result.Paths = append(result.Paths, Path{path, r.explainPath(set, chain, path.Hops, options.at(i))})
		}
	default:
		err = r.presentChains(ctx, set, options, result)
	}
	paths := make([]*joins.Path, len(result.Paths))
	for i := range paths {
		paths[i] = &result.Paths[i].Path
	}
	joins.CountPaths(ctx, r.Snapshot, paths)
	return result, cmp.Or(err, ctx.Err())
}

func (r *run) presentItems(ctx context.Context, set *drs.Set, options Options, result *Result) error {
	grain, ranking := drs.Columns, cmp.Or(options.Rank, set.Ranking)
	if result.Type == TablesResult {
		grain = drs.Tables
	}
	set = set.As(grain, r.Catalog)
	ranked, err := set.Ranked(ctx, ranking)
	if err != nil {
		return err
	}
	ranked = cut(ranked, options.Limit, result)
	write := scoreWriter(ranked)
	for i := 0; i < len(ranked) && ctx.Err() == nil; i++ {
		id, score := ranked[i].ID, ranked[i].Score
		item := Item{r.nameOf(grain, id), score, write(score), set.Details[id], r.explainItem(set, id, options.at(i))}
		// Under a ranking the score is no longer the count that was estimated.
		if item.Estimated = item.Estimated && ranking == ""; item.Estimated {
			item.ScoreText = "~" + item.ScoreText
		}
		result.Items = append(result.Items, item)
	}
	return nil
}

// scoreWriter writes scores as counts if the best is over 1 and none has a fraction.
func scoreWriter(ranked []drs.Scored) func(float64) string {
	if len(ranked) == 0 || ranked[0].Score <= 1 || slices.ContainsFunc(ranked, func(item drs.Scored) bool { return item.Score != math.Trunc(item.Score) }) {
		return figure.Score
	}
	return func(score float64) string { return humanize.Comma(int64(score)) }
}

// nameOf names a column, or a table as a column without a name.
func (r *run) nameOf(grain drs.Grain, id uint32) catalog.ColumnID {
	if grain == drs.Tables {
		return catalog.ColumnID{TableID: r.Catalog.Tables[id].ID}
	}
	return r.Catalog.ColumnID(id)
}

func (r *run) pathOfTree(tree drs.JoinTree) joins.Path {
	path := joins.PathOf(r.Snapshot, tree.Joins, tree.Score)
	for _, table := range tree.Tables {
		path.Tables = append(path.Tables, r.Catalog.Tables[table].ID)
	}
	for _, match := range tree.Gives {
		path.Gives = append(path.Gives, joins.Given{Term: match.Term, Column: r.Catalog.ColumnID(match.ID)})
	}
	return path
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

func cut[T any](rows []T, limit int, result *Result) []T {
	result.Truncated = result.Truncated || len(rows) > limit
	return rows[:min(len(rows), limit)]
}

// presentChains shows a plain set as paths: the edges on each item's best chain, unless an earlier item had the same.
func (r *run) presentChains(ctx context.Context, set *drs.Set, options Options, result *Result) error {
	ranked, err := set.Ranked(ctx, cmp.Or(options.Rank, set.Ranking, drs.Certainty))
	if err != nil {
		return err
	}
	shown := map[lshshard.Edge][]joins.Chain{} // by last hop
	hopCount := 0
	for _, item := range ranked {
		if err := ctx.Err(); err != nil {
			return err
		}
		path := set.BestPath(item.ID)
		if len(path) == 0 || slices.ContainsFunc(shown[path[len(path)-1]], func(other joins.Chain) bool { return slices.Equal(path, other) }) {
			continue
		}
		if hopCount += len(path); len(result.Paths) == options.Limit || hopCount > MaxResults*MaxHops {
			result.Truncated = true
			break
		}
		shown[path[len(path)-1]] = append(shown[path[len(path)-1]], path)
		explanation := r.explainItem(set, item.ID, options.at(len(result.Paths)))
		result.Paths = append(result.Paths, Path{joins.PathOf(r.Snapshot, path, item.Score), explanation})
	}
	return nil
}
