package api

import (
	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/joinsql"
)

// Dialects lists what a query's "sql" may be.
func Dialects() []string { return dialectNames(joinsql.Dialects()) }

func dialectNames(dialects []joinsql.Dialect) (names []string) {
	for _, dialect := range dialects {
		names = append(names, string(dialect))
	}
	return names
}

func pathOf(snapshot Snapshot, found query.Path) wire.Path {
	path := wire.Path{Score: found.Score, Hops: []wire.Hop{}, Explanation: explanationOf(found.Explanation)}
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
	hop := wire.Hop{Edge: edgeOf(found), Cardinality: found.Cardinality, Reversed: found.Reversed}
	if found.MatchRate > 0 {
		hop.MatchRate = new(found.MatchRate)
	}
	return hop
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
