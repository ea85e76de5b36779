package rows

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query/joinsql"
	"aurum/query/sql"
)

// wanted is what a caller wants of a join: all its rows, the first of them, or their count.
type wanted struct {
	first int64
	count bool
}

// Join streams the rows of a route, and logs it as a statement.
func (s *Service) Join(ctx context.Context, join joinsql.Join, sink sql.Sink) (wire.SQLEnd, error) {
	return s.join(ctx, join, wanted{}, sink)
}

// RunJoin gives the first rows of a route, and counts all.
func (s *Service) RunJoin(ctx context.Context, join joinsql.Join) (*wire.JoinRun, []string, error) {
	var first, count kept
	end, err := s.join(ctx, join, wanted{first: wire.FirstRows}, &first)
	if err != nil {
		return nil, nil, err
	}
	run := &wire.JoinRun{Rows: end.Rows, Ran: end.Ran, Columns: first.columns, FirstRows: append([]json.RawMessage{}, first.rows...)}
	if end.Truncated {
		if end, err = s.join(ctx, join, wanted{count: true}, &count); err != nil {
			return nil, nil, err
		}
		run.Rows = count.number
	}
	return run, end.Warnings, nil
}

func (s *Service) join(ctx context.Context, join joinsql.Join, want wanted, sink sql.Sink) (wire.SQLEnd, error) {
	names, err := s.options.Names(ctx)
	if err != nil {
		return wire.SQLEnd{}, err
	}
	scope, began := s.NewScope(auth.From(ctx), names), time.Now()
	defer scope.Close()
	scope.keepTo(want.first)
	server, err := scope.serverFor(join)
	if err == nil && server == nil {
		written := joinsql.Write(join, joinsql.Aurum, true)
		if written.Problem == "" {
			end, err := s.builtIn(ctx, wire.SQLRequest{SQL: want.statement(written)}, want.first, sink)
			end.Ran = wire.Ran{RanOn: string(joinsql.Aurum), RanOnText: "the built-in engine"}
			return end, err
		}
		err = refuse(wire.CodeRefused, "this route cannot run: %s", written.Problem)
	}
	// The log has the catalog's names, and never a source's private ones.
	dialect, summary := joinsql.Aurum, sql.Summary{}
	var ran wire.Ran
	if err == nil {
		dialect, ran = server.dialect, server.ran
		summary, err = s.runAt(ctx, server, want, sink)
	}
	for id, table := range join.Tables {
		schema, name := table.Located()
		for _, known := range []string{id.String(), schema, name, table.Trino.Catalog, table.Trino.Schema} {
			scope.learn(known)
		}
		for _, column := range table.Columns {
			scope.learn(column.Name)
		}
	}
	written := joinsql.Write(join, dialect, true)
	s.log(scope, cmp.Or(want.statement(written), "SELECT"), summary, err, began, "ran_on", ran.RanOnText)
	end := scope.conclude(summary)
	end.Snapshot, end.Ran = names.SnapshotNumber(), ran
	return end, err
}

func (w wanted) statement(written joinsql.SQL) string {
	if w.count {
		return written.Counting
	}
	return written.Statement
}

// kept is the sql.Sink of a short result.
type kept struct {
	columns []wire.SQLColumn
	rows    []json.RawMessage
	number  int64 // the first cell of the last row
}

func (k *kept) Columns(columns []sql.Column) error {
	k.columns = slices.Grow(k.columns, len(columns))
	for _, column := range columns {
		k.columns = append(k.columns, wire.SQLColumn{Name: column.Name, Type: string(column.Type)})
	}
	return nil
}

func (k *kept) Row(row []any) error {
	k.rows = append(k.rows, wire.AppendRow(nil, row))
	k.number, _ = row[0].(int64)
	return nil
}
