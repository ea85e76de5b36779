package api

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query/sql"
)

// StallLimit is how long a statement waits for a reader who takes no rows, before its place goes to another.
const StallLimit = 10 * time.Minute

// needSQL refuses a caller who may not read rows.
func needSQL(r *http.Request) error { return auth.From(r.Context()).CheckSQL() }

func (s *server) runSQL(w http.ResponseWriter, r *http.Request) error {
	if err := needSQL(r); err != nil {
		return err
	}
	var request wire.SQLRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	if strings.TrimSpace(request.SQL) == "" {
		return refuse(wire.CodeBadRequest, "the statement is empty")
	}
	out := &rowStream{stream{to: impatient{w}}}
	end, err := s.backend.SQL(r.Context(), request, out)
	if err != nil {
		if !out.sent {
			return err
		}
		if out.broken {
			return nil
		}
		end.Complete, end.Truncated, end.Error = false, true, s.explain(r, err)
	}
	out.finish(end)
	return nil
}

// rowStream is the sql.Sink that writes the layout of wire.SQLOpening.
type rowStream struct{ stream }

func (s *rowStream) Columns(columns []sql.Column) error {
	named := make([]wire.SQLColumn, len(columns))
	for i, column := range columns {
		named[i] = wire.SQLColumn{Name: column.Name, Type: string(column.Type)}
	}
	list, err := json.Marshal(named)
	s.pending, s.empty = []byte(wire.SQLOpening+string(list)+wire.SQLResults), true
	return err
}

func (s *rowStream) Row(row []any) error {
	s.nextLine()
	s.pending = wire.AppendRow(s.pending, row)
	return s.sendFrom(streamChunk)
}

// impatient fails a write that takes longer than StallLimit.
type impatient struct{ to http.ResponseWriter }

func (w impatient) Write(data []byte) (int, error) {
	control := http.NewResponseController(w.to)
	_ = control.SetWriteDeadline(time.Now().Add(StallLimit)) // a caller in this process has no deadlines
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	return w.to.Write(data)
}
