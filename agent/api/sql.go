package api

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"aurum/agent/rowfile"
	"aurum/agent/wire"
	"aurum/query/sql"
)

// StallLimit is how long a statement waits for a reader who takes no rows, before its place goes to another.
const StallLimit = 10 * time.Minute

func streamRows(ctx context.Context, rows Rows, request wire.SQLRequest, out *stream) error {
	if strings.TrimSpace(request.SQL) == "" {
		return refuse(wire.CodeBadRequest, "the statement is empty")
	}
	return streamResult(out, func(sink sql.Sink) (wire.SQLEnd, error) { return rows.SQL(ctx, request, sink) })
}

// streamResult sends the rows that run produces, as JSON or as the file that the caller accepts.
func streamResult(out *stream, run func(sql.Sink) (wire.SQLEnd, error)) error {
	_, asFile := rowfile.Accepted(out.accept)
	return sendRows(out, func(sink sql.Sink) (wire.SQLEnd, error) {
		end, err := run(sink)
		if err == nil && asFile && end.Truncated { // nothing in a file would say that rows are missing
			err = refuse(wire.CodeRefused, "no file was made, since the result is cut at %d rows: narrow it, add a LIMIT, or raise sql.max_rows", end.Rows)
		}
		return end, err
	})
}

// sendRows is streamResult for rows that are of use even if they stop at a limit.
func sendRows(out *stream, run func(sql.Sink) (wire.SQLEnd, error)) error {
	out.to = stallGuard{out.to}
	if format, asFile := rowfile.Accepted(out.accept); asFile {
		return sendFile(out, format, run)
	}
	end, err := run(rowStream{out})
	return out.finish(err, &end, &end.Answer, &end.Error)
}

// rowStream is the sql.Sink that writes the layout of wire.SQLOpening.
type rowStream struct{ *stream }

func (s rowStream) Columns(columns []sql.Column) error {
	list, err := json.Marshal(sqlColumnsOf(columns))
	s.pending, s.empty = []byte(wire.SQLOpening+string(list)+wire.SQLResults), true
	return err
}

func (s rowStream) Row(row []any) error {
	s.nextLine()
	s.pending = wire.AppendRow(s.pending, row)
	return s.sendFrom(streamChunk)
}

func sqlColumnsOf(columns []sql.Column) []wire.SQLColumn {
	named := make([]wire.SQLColumn, len(columns))
	for i, column := range columns {
		named[i] = wire.SQLColumn{Name: column.Name, Type: string(column.Type)}
	}
	return named
}

// stallGuard fails a write that takes longer than StallLimit.
type stallGuard struct{ http.ResponseWriter }

func (w stallGuard) Write(data []byte) (int, error) {
	control := http.NewResponseController(w.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(StallLimit)) // a caller in this process has no deadlines
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	return w.ResponseWriter.Write(data)
}
