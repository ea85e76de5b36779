package api

import (
	"context"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/joinsql"
)

func runQuery(ctx context.Context, snapshot Snapshot, request wire.Query) (*wire.Result, error) {
	if len(request.SRQL) > MaxRequestBytes {
		return nil, refuse(wire.CodeTooLarge, "the program is over the limit of %d MiB", MaxRequestBytes>>20)
	}
	if file := request.With; file != nil {
		request.With = nil
		return withFile(ctx, snapshot, *file, func(both Snapshot, _ []*catalog.Table) (*wire.Result, error) { return runQuery(ctx, both, request) })
	}
	found, err := ask(ctx, snapshot, request)
	if err != nil {
		return nil, err
	}
	return resultOf(ctx, snapshot, found, request.SQL), nil
}

func ask(ctx context.Context, snapshot Snapshot, request wire.Query) (*query.Result, error) {
	switch request.View {
	case "", wire.ViewColumns, wire.ViewTables, wire.ViewPaths:
	default:
		return nil, refuse(wire.CodeBadRequest, "unknown view %q: use columns, tables or paths", request.View)
	}
	switch request.Rank {
	case "", wire.RankCertainty, wire.RankCoverage:
	default:
		return nil, refuse(wire.CodeBadRequest, "unknown rank %q: use certainty or coverage", request.Rank)
	}
	if request.Limit < 0 {
		return nil, refuse(wire.CodeBadRequest, "limit must be 1 or more, not %d", request.Limit)
	}
	if err := checkDialect(request.SQL); err != nil {
		return nil, err
	}
	found, err := snapshot.Engine().Query(ctx, request.SRQL, query.Options{
		Type: query.ResultType(request.View), Rank: query.Ranking(request.Rank), Limit: request.Limit,
		Why: request.Why, How: request.How, Vocabulary: snapshot.Vocabulary(), Expect: func(bytes int64) error { return expect(ctx, bytes) },
	})
	if err != nil {
		return nil, err
	}
	if request.SQL != "" && found.Type != query.PathsResult {
		return nil, refuse(wire.CodeBadRequest, "SQL is written for the results of route, path or viewSearch, and this query gives %s", found.Type)
	}
	return found, nil
}

// relatedTables makes the handler of a question about one table, whose answer is tables.
func relatedTables(ask func(*query.Engine, context.Context, catalog.TableID, query.Options) (*query.Result, error)) func(context.Context, Snapshot, params) (*wire.Result, error) {
	return func(ctx context.Context, snapshot Snapshot, values params) (*wire.Result, error) {
		table, err := snapshot.Engine().Names().Table(values.Get("table"))
		if err != nil {
			return nil, err
		}
		found, err := ask(snapshot.Engine(), ctx, snapshot.Engine().Catalog().Tables[table].ID, query.Options{Vocabulary: snapshot.Vocabulary()})
		if err != nil {
			return nil, err
		}
		return resultOf(ctx, snapshot, found, ""), nil
	}
}

func tableStatus(snapshot Snapshot, table catalog.TableID) wire.Standing {
	return wire.Standing{Family: familyOf(snapshot, table), Role: roleOf(snapshot, table), Contact: snapshot.Contact(table), Stale: snapshot.Stale(table), Doubts: snapshot.Doubts(table)}
}

// resultOf writes each path as SQL too, unless the dialect is empty.
func resultOf(ctx context.Context, snapshot Snapshot, found *query.Result, dialect string) *wire.Result {
	result := &wire.Result{Answer: answerOf(snapshot, found.Gaps), View: string(found.Type)}
	if result.Truncated = found.Truncated; found.Doubt != "" {
		result.Warnings = append(result.Warnings, found.Doubt)
	}
	for _, item := range found.Items {
		status, detail, explanation := tableStatus(snapshot, item.ID.TableID), detailOf(snapshot.Engine().Catalog(), item), explanationOf(item.Explanation)
		if found.Type == query.TablesResult {
			result.Tables = append(result.Tables, wire.ScoredTable{Table: wire.Table(item.ID.TableID), Score: item.Score, ScoreText: item.ScoreText, Standing: status, Detail: detail, Explanation: explanation})
		} else {
			result.Columns = append(result.Columns, wire.ScoredColumn{Column: columnOf(item.ID), Score: item.Score, ScoreText: item.ScoreText, Standing: status, Detail: detail, Explanation: explanation})
		}
	}
	toRun, toShow := snapshot.Engine().SQLWriter(snapshot, joinsql.Dialect(dialect), true), snapshot.Engine().SQLWriter(snapshot, joinsql.Dialect(dialect), false)
	for i, path := range found.Paths {
		if result.Paths = append(result.Paths, pathOf(snapshot, path)); dialect != "" {
			writeSQL := toShow
			if mayRun(ctx, path) {
				writeSQL = toRun
			}
			result.Paths[i].SQL = joinSQLOf(writeSQL(path.Path))
		}
	}
	if len(found.Paths) > 0 {
		result.Warnings = append(result.Warnings, doubtWarnings(snapshot, found.Paths[0].Visited())...)
	}
	return result
}

func detailOf(c *catalog.Catalog, found query.Item) wire.Detail {
	detail := wire.Detail{Estimated: found.Estimated, Summary: found.Summary, Matched: found.Matched}
	for _, pair := range found.Aligned {
		detail.Aligned = append(detail.Aligned, wire.Pair{From: columnOf(c.ColumnID(pair.From)), To: columnOf(c.ColumnID(pair.To)), Weight: pair.Weight})
	}
	for _, column := range found.Adds {
		detail.Adds = append(detail.Adds, c.Column(column).Name)
	}
	return detail
}

func explanationOf(found query.Explanation) (explanation wire.Explanation) {
	if why := found.Why; why != nil {
		explanation.Why = &wire.Why{Inputs: orEmpty(why.Inputs), ShortInputs: why.ShortInputs, Truncated: why.Truncated}
		for _, hop := range why.Evidence {
			explanation.Why.Evidence = append(explanation.Why.Evidence, wire.Evidence{Edge: edgeOf(hop), Text: hop.Evidence()})
		}
	}
	for _, step := range found.How {
		named := wire.Step{Primitive: step.Primitive, Term: step.Term}
		if step.Gave.Column != "" {
			named.Column = new(columnOf(step.Gave))
		} else if step.Gave.Table != "" {
			named.Table = new(wire.Table(step.Gave.TableID))
		}
		explanation.How = append(explanation.How, named)
	}
	return explanation
}
