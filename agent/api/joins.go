package api

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/joinsql"
)

// defaultHops is the most joins in a path, unless the caller says.
const defaultHops = 4

func listJoins(ctx context.Context, snapshot Snapshot, values params) (*wire.Joins, error) {
	table, err := snapshot.Engine().Names().Table(values.Get("table"))
	if err != nil {
		return nil, err
	}
	hops, gaps, err := snapshot.Engine().Joins(ctx, table, values.Bool("guesses"))
	joins := &wire.Joins{Answer: answerOf(snapshot, gaps), Table: listedTableOf(snapshot, table), Total: len(hops)}
	for _, hop := range pageOf(hops, values.paging(), &joins.Answer) {
		joins.Results = append(joins.Results, wire.Join{Hop: hopOf(hop), Stale: snapshot.Stale(hop.To.TableID)})
	}
	return joins, err
}

func findPaths(ctx context.Context, snapshot Snapshot, request wire.PathRequest) (*wire.Paths, error) {
	if request.Hops < 0 || request.Hops > query.MaxHops {
		return nil, refuse(wire.CodeBadRequest, "hops must be from 1 to %d, not %d", query.MaxHops, request.Hops)
	}
	engine, c := snapshot.Engine(), snapshot.Engine().Catalog()
	page, pageErr := newPaging(0, request.Limit)
	from, fromErr := engine.Names().Table(request.From)
	to, toErr := engine.Names().Table(request.To)
	if err := cmp.Or(pageErr, checkDialect(request.SQL), fromErr, toErr); err != nil {
		return nil, err
	}
	asked := query.PathRequest{From: from, To: to, Hops: cmp.Or(request.Hops, defaultHops), Limit: page.limit, Overlaps: request.Overlaps}
	found, err := engine.Paths(ctx, asked)
	if err != nil {
		return nil, err
	}
	result := resultOf(snapshot, found, request.SQL)
	return &wire.Paths{Answer: result.Answer, From: wire.Table(c.Tables[from].ID), To: wire.Table(c.Tables[to].ID), Query: asked.SRQL(c), Results: result.Paths}, nil
}

func checkDialect(dialect string) error {
	if dialect != "" && !slices.Contains(Dialects(), dialect) {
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
	path := wire.Path{Score: found.Score, ScoreText: found.ScoreText, Hops: []wire.Hop{}, Explanation: explanationOf(found.Explanation)}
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
		Declared: hop.Declared, Confirmed: hop.Confirmed, Note: noteOf(hop.Note),
	}
	for _, pair := range hop.Also {
		edge.Also = append(edge.Also, wire.ColumnPair{From: columnOf(pair.From), To: columnOf(pair.To)})
	}
	return edge
}

func joinSQLOf(dialect string, written joinsql.SQL) *wire.JoinSQL {
	sql := &wire.JoinSQL{Dialect: dialect, Statement: written.Statement, Notes: written.Notes, Problem: written.Problem, Instead: dialectNames(written.Instead)}
	for _, e := range written.Extracts {
		sql.Extracts = append(sql.Extracts, wire.Extract{Table: wire.Table(e.Table), Contact: e.Contact, Columns: e.Columns, File: e.File, Statement: e.Statement})
	}
	return sql
}
