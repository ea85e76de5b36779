package api

import (
	"fmt"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/profile/catalog"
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

func checkDialect(dialect string) error {
	if dialect != "" && !slices.Contains(Dialects(), dialect) {
		return refuse(wire.CodeBadRequest, "unknown SQL dialect %q: use one of %s", dialect, strings.Join(Dialects(), ", "))
	}
	return nil
}

// withSQL gives each path of a result its join, if a dialect is asked for.
func withSQL(snapshot Snapshot, found *query.Result, dialect string) (wire.Result, error) {
	result := resultOf(snapshot, found)
	if dialect == "" {
		return result, nil
	}
	if found.Type != query.PathsResult {
		return result, refuse(wire.CodeBadRequest, "SQL is written for the results of path or viewSearch, and this query gives %s", found.Type)
	}
	tables := map[catalog.TableID]joinsql.Table{}
	for i, path := range found.Paths {
		var written joinsql.SQL
		if join, err := joinOf(snapshot, path, tables); err != nil {
			written.Problem = err.Error()
		} else {
			written = joinsql.Write(join, joinsql.Dialect(dialect))
		}
		sql := &wire.JoinSQL{
			Dialect: dialect, Statement: written.Statement, Notes: written.Notes,
			Problem: written.Problem, Instead: dialectNames(written.Instead),
		}
		for _, e := range written.Extracts {
			sql.Extracts = append(sql.Extracts, wire.Extract{Table: wire.Table(e.Table), Contact: e.Contact, Columns: e.Columns, File: e.File, Statement: e.Statement})
		}
		result.Paths[i].SQL = sql
	}
	return result, nil
}

// joinOf adds to tables, which all paths of an answer share. They are the shared signatures, as in the rest of the answer.
func joinOf(snapshot Snapshot, path query.Path, tables map[catalog.TableID]joinsql.Table) (joinsql.Join, error) {
	join, all := joinsql.Join{Tables: tables}, snapshot.Engine().Catalog()
	var named []catalog.TableID
	for i, hop := range path.Hops {
		if kind := hop.Link.Kind; kind != lshshard.PKFK && kind != lshshard.Overlap && kind != lshshard.Jaccard {
			return join, fmt.Errorf("hop %d is a %s edge, which does not say that values are equal: search with pkfkCandidate()", i+1, kind)
		}
		step := joinsql.Step{Pairs: []joinsql.Pair{{From: hop.From, To: hop.To}}, Declared: edgeOf(hop).Declared}
		for _, pair := range hop.Also {
			step.Pairs = append(step.Pairs, joinsql.Pair{From: pair.From, To: pair.To})
		}
		join.Steps, named = append(join.Steps, step), append(named, hop.From.TableID, hop.To.TableID)
	}
	for _, given := range path.Gives {
		join.Wanted, named = append(join.Wanted, given.Column), append(named, given.Column.TableID)
	}
	for _, id := range named {
		if number, found := all.FindTable(id); found && tables[id].Table == nil {
			tables[id] = joinsql.Table{Table: all.Tables[number], Place: snapshot.Place(id), Contact: snapshot.Contact(id)}
		}
	}
	return join, nil
}
