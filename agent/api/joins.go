package api

import (
	"context"
	"slices"
	"strings"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/joinsql"
	"aurum/query/sql"
)

func listJoins(ctx context.Context, snapshot Snapshot, values params) (*wire.Joins, error) {
	table, err := snapshot.Engine().Names().Table(values.Get("table"))
	if err != nil {
		return nil, err
	}
	hops, gaps, err := snapshot.Engine().Joins(ctx, table, values.Bool("guesses"))
	joins := &wire.Joins{Answer: answerOf(snapshot, gaps), Table: listedTableOf(snapshot, table), Total: len(hops)}
	hops = pageOf(hops, values.paging(), &joins.Answer)
	snapshot.Engine().Count(ctx, hops)
	for _, hop := range hops {
		joins.Results = append(joins.Results, wire.Join{Hop: hopOf(hop), Stale: snapshot.Stale(hop.To.TableID)})
	}
	return joins, err
}

// router answers how tables join. Its rows may be nil.
type router struct{ rows Rows }

func (r router) find(ctx context.Context, snapshot Snapshot, request wire.RouteRequest) (*wire.Routes, error) {
	routes, _, err := r.findPaths(ctx, snapshot, request)
	return routes, err
}

// findPaths also gives each route as the engine has it.
func (r router) findPaths(ctx context.Context, snapshot Snapshot, request wire.RouteRequest) (*wire.Routes, []query.Path, error) {
	switch count := len(request.Tables); {
	case count < 2 || count > query.MaxJoined:
		return nil, nil, refuse(wire.CodeBadRequest, "name from 2 to %d tables, not %d; name one twice to join it to itself", query.MaxJoined, count)
	case request.Hops < 0 || request.Hops > query.MaxHops:
		return nil, nil, refuse(wire.CodeBadRequest, "hops must be from 1 to %d, not %d", query.MaxHops, request.Hops)
	case request.Limit < 0 || request.Limit > query.MaxRoutes:
		return nil, nil, refuse(wire.CodeBadRequest, "limit must be from 1 to %d, not %d", query.MaxRoutes, request.Limit)
	}
	engine, routes := snapshot.Engine(), &wire.Routes{}
	var tables []catalog.TableID
	for _, name := range request.Tables {
		table, err := engine.Names().Table(name)
		if err != nil {
			return nil, nil, err
		}
		id := engine.Catalog().Tables[table].ID
		tables, routes.Tables = append(tables, id), append(routes.Tables, wire.Table(id))
	}
	routes.Query = query.RouteProgram(tables, request.Hops, request.Limit)
	found, err := ask(ctx, snapshot, wire.Query{SRQL: routes.Query, SQL: request.SQL, Why: request.Why})
	if err != nil {
		return nil, nil, err
	}
	if len(found.Paths) > 0 && request.SQL != "" && r.rows != nil && mayRun(ctx, found.Paths[0]) {
		engine.CountRows(ctx, snapshot, &found.Paths[0], r.count)
	}
	result := resultOf(ctx, snapshot, found, request.SQL)
	routes.Answer, routes.Results = result.Answer, orEmpty(result.Paths)
	for i := range routes.Results {
		routes.Results[i].ID = routeID(routes.Results[i])
	}
	return routes, found.Paths, nil
}

// mayRun reports whether the caller may read the rows of every table on a path.
func mayRun(ctx context.Context, path query.Path) bool {
	caller := auth.From(ctx)
	return !slices.ContainsFunc(path.Visited(), func(table catalog.TableID) bool { return !caller.MayRead(table.Source) })
}

func (r router) count(ctx context.Context, statement string) (int64, error) {
	var result oneNumber
	_, err := r.rows.SQL(ctx, wire.SQLRequest{SQL: statement}, &result)
	return int64(result), err
}

// oneNumber is the sql.Sink of a count.
type oneNumber int64

func (*oneNumber) Columns([]sql.Column) error { return nil }

func (n *oneNumber) Row(row []any) error {
	count, _ := row[0].(int64)
	*n = oneNumber(count)
	return nil
}

func checkDialect(dialect string) error {
	if dialect != "" && dialect != wire.AutoDialect && !slices.Contains(Dialects(), dialect) {
		return refuse(wire.CodeBadRequest, "unknown SQL dialect %q: use one of %s", dialect, strings.Join(Dialects(), ", "))
	}
	return nil
}

// Dialects lists what a query's "sql" may be.
func Dialects() []string { return dialectNames(joinsql.Dialects()) }

func dialectNames(dialects []joinsql.Dialect) (names []string) {
	for _, dialect := range dialects {
		names = append(names, string(dialect))
	}
	return names
}

func pathOf(snapshot Snapshot, found query.Path) wire.Path {
	path := wire.Path{
		Score: found.Score, ScoreText: found.ScoreText, Hops: []wire.Hop{}, Explanation: explanationOf(found.Explanation),
		Rows: found.Rows, RowsExact: found.RowsExact, RowsText: found.RowsText(), Doubt: found.Doubt,
	}
	for _, hop := range found.Hops {
		path.Hops = append(path.Hops, hopOf(hop))
	}
	for _, table := range found.Visited() {
		path.Contacts = appendNew(path.Contacts, snapshot.Contact(table))
		path.Stale = path.Stale || snapshot.Stale(table)
	}
	for _, table := range found.Tables {
		path.Tables = append(path.Tables, wire.Table(table))
	}
	for _, given := range found.Gives {
		path.Gives = append(path.Gives, wire.Given{Term: given.Term, Column: columnOf(given.Column)})
	}
	for _, warning := range found.Warnings {
		path.Warnings = append(path.Warnings, wire.Warning(warning))
	}
	return path
}

func hopOf(found query.Hop) wire.Hop {
	hop := wire.Hop{Edge: edgeOf(found), Cardinality: found.Cardinality, Reversed: found.Reversed, Labels: labelsOf(found)}
	hop.RowMatchRate, hop.IgnoresCase, hop.ConditionColumns = found.RowMatchRate, found.IgnoresCase(), conditionColumns(found)
	for _, table := range found.Via {
		hop.Via = append(hop.Via, wire.Table(table))
	}
	if found.MatchRate > 0 {
		hop.MatchRate = new(found.MatchRate)
	}
	return hop
}

func labelsOf(hop query.Hop) wire.Labels {
	return wire.Labels{Basis: string(hop.Basis), WeightText: hop.WeightText(), MatchText: hop.MatchText()}
}

func edgeOf(hop query.Hop) wire.Edge {
	edge := wire.Edge{
		From: columnOf(hop.From), To: columnOf(hop.To), Kind: hop.Kind.String(), Weight: hop.Weight,
		Declared: hop.Declared, Confirmed: hop.Confirmed, Used: hop.Used, Note: noteOf(hop.Note), Forms: pairOf(hop.Pair).Forms, Spelling: hop.Spelling(),
	}
	for _, pair := range hop.Also {
		edge.Also = append(edge.Also, pairOf(pair))
	}
	if hop.Condition != nil {
		edge.Condition = hop.Condition.String()
	}
	return edge
}

func pairOf(pair query.Pair) wire.ColumnPair {
	return wire.ColumnPair{From: columnOf(pair.From), To: columnOf(pair.To), Forms: wire.Forms{FromForm: string(pair.FromForm), ToForm: string(pair.ToForm)}}
}

func joinSQLOf(written joinsql.SQL) *wire.JoinSQL {
	sql := &wire.JoinSQL{Dialect: string(written.Dialect), Statement: written.Statement, Notes: written.Notes, Problem: written.Problem, Instead: dialectNames(written.Instead)}
	for _, e := range written.Extracts {
		sql.Extracts = append(sql.Extracts, wire.Extract{Table: wire.Table(e.Table), Contact: e.Contact, Columns: e.Columns, File: e.File, Statement: e.Statement})
	}
	return sql
}
