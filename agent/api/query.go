package api

import (
	"context"
	"net/http"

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
	ctx, cancel := context.WithTimeout(r.Context(), QueryTimeLimit)
	defer cancel()
	return s.respond(w, r.WithContext(ctx), func(snapshot Snapshot) (any, error) {
		result, err := snapshot.Engine().Query(ctx, request.SRQL, query.Options{View: query.View(request.View)})
		if err != nil {
			return nil, err
		}
		return resultOf(snapshot, result), nil
	})
}

func resultOf(snapshot Snapshot, found *query.Result) wire.Result {
	result := wire.Result{Answer: answerOf(snapshot, found.Gaps), View: string(found.View)}
	result.Truncated = found.Truncated
	for _, column := range found.Columns {
		result.Columns = append(result.Columns, wire.ScoredColumn{
			Column: columnOf(column.ID), Score: column.Score, Standing: standingOf(snapshot, column.ID.TableID),
		})
	}
	for _, table := range found.Tables {
		result.Tables = append(result.Tables, wire.ScoredTable{
			Table: wire.Table(table.ID), Score: table.Score, Standing: standingOf(snapshot, table.ID),
		})
	}
	for _, path := range found.Paths {
		result.Paths = append(result.Paths, pathOf(snapshot, path))
	}
	return result
}

func standingOf(snapshot Snapshot, table catalog.TableID) wire.Standing {
	return wire.Standing{Contact: snapshot.Contact(table), Stale: snapshot.Stale(table)}
}

func pathOf(snapshot Snapshot, found query.Path) wire.Path {
	path := wire.Path{Score: found.Score, Hops: make([]wire.Hop, len(found.Hops))}
	for i, edge := range found.Hops {
		path.Hops[i] = hopOf(edge)
		for _, table := range []catalog.TableID{edge.From.TableID, edge.To.TableID} {
			path.Contacts = appendNew(path.Contacts, snapshot.Contact(table))
			path.Stale = path.Stale || snapshot.Stale(table)
		}
	}
	return path
}

func hopOf(edge query.Edge) wire.Hop {
	hop := wire.Hop{Edge: edgeOf(edge)}
	if !edge.Link.Kind.JoinsClasses() {
		hop.Cardinality, hop.MatchRate = cardinality(edge.Link.Flags), new(edge.Link.Contained.Float())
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
