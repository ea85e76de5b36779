package api

import (
	"context"
	"net/http"
	"slices"

	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query"
)

func (s *server) query(w http.ResponseWriter, r *http.Request) error {
	var request wire.Query
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	switch request.View {
	case "", wire.ViewColumns, wire.ViewTables, wire.ViewPaths:
	default:
		return refuse(wire.CodeBadRequest, "unknown view %q: use columns, tables or paths", request.View)
	}
	switch request.Rank {
	case "", wire.RankCertainty, wire.RankCoverage:
	default:
		return refuse(wire.CodeBadRequest, "unknown rank %q: use certainty or coverage", request.Rank)
	}
	if request.Limit < 0 {
		return refuse(wire.CodeBadRequest, "limit must be 1 or more, not %d", request.Limit)
	}
	if err := checkDialect(request.SQL); err != nil {
		return err
	}
	options := query.Options{Type: query.ResultType(request.View), Rank: query.Ranking(request.Rank), Why: request.Why, How: request.How}
	ctx, cancel := context.WithTimeout(r.Context(), QueryTimeLimit)
	defer cancel()
	return s.respond(w, r.WithContext(ctx), func(snapshot Snapshot) (any, error) {
		options.Vocabulary = snapshot.Vocabulary()
		result, err := snapshot.Engine().Query(ctx, request.SRQL, options)
		if err != nil {
			return nil, err
		}
		keepBest(result, request.Limit)
		return withSQL(snapshot, result, request.SQL)
	})
}

func keepBest(found *query.Result, limit int) {
	if limit == 0 || max(len(found.Columns), len(found.Tables), len(found.Paths)) <= limit {
		return
	}
	found.Truncated = true
	found.Columns = found.Columns[:min(limit, len(found.Columns))]
	found.Tables = found.Tables[:min(limit, len(found.Tables))]
	found.Paths = found.Paths[:min(limit, len(found.Paths))]
}

func resultOf(snapshot Snapshot, found *query.Result) wire.Result {
	result := wire.Result{Answer: answerOf(snapshot, found.Gaps), View: string(found.Type)}
	result.Truncated = found.Truncated
	for _, column := range found.Columns {
		result.Columns = append(result.Columns, wire.ScoredColumn{
			Column: columnOf(column.ID), Score: column.Score, Standing: standingOf(snapshot, column.ID.TableID),
			Detail: detailOf(column.Detail), Explanation: explanationOf(column.Explanation),
		})
	}
	for _, table := range found.Tables {
		result.Tables = append(result.Tables, wire.ScoredTable{
			Table: wire.Table(table.ID), Score: table.Score, Standing: standingOf(snapshot, table.ID),
			Detail: detailOf(table.Detail), Explanation: explanationOf(table.Explanation),
		})
	}
	for _, path := range found.Paths {
		result.Paths = append(result.Paths, pathOf(snapshot, path))
	}
	return result
}

func standingOf(snapshot Snapshot, table catalog.TableID) wire.Standing {
	return wire.Standing{Family: familyOf(snapshot, table), Contact: snapshot.Contact(table), Stale: snapshot.Stale(table)}
}

func pathOf(snapshot Snapshot, found query.Path) wire.Path {
	path := wire.Path{Score: found.Score, Hops: make([]wire.Hop, len(found.Hops)), Explanation: explanationOf(found.Explanation)}
	tables := slices.Clone(found.Tables)
	for i, edge := range found.Hops {
		path.Hops[i] = hopOf(edge)
		tables = append(tables, edge.From.TableID, edge.To.TableID)
	}
	for _, table := range tables {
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

func hopOf(edge query.Edge) wire.Hop {
	hop := wire.Hop{Edge: edgeOf(edge)}
	if !edge.Link.Kind.JoinsClasses() {
		hop.Cardinality, hop.Reversed = cardinality(edge.Link.Flags), edge.Link.Flags&lshshard.Reversed != 0
		if edge.Link.Contained > 0 { // a declared key may never have been measured
			hop.MatchRate = new(edge.Link.Contained.Float())
		}
	}
	return hop
}

// cardinality reads in the direction of travel.
func cardinality(flags lshshard.Flags) string {
	fromUnique, toUnique := flags&lshshard.ChildUnique != 0, flags&lshshard.KeyUnique != 0
	if flags&lshshard.Reversed != 0 {
		fromUnique, toUnique = toUnique, fromUnique
	}
	switch {
	case fromUnique && toUnique:
		return "1:1"
	case fromUnique:
		return "1:N"
	case toUnique:
		return "N:1"
	}
	return "N:M"
}
