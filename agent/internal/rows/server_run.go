package rows

import (
	"context"
	"errors"
	"slices"

	"aurum/agent/wire"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/joinsql"
	"aurum/query/sql"
)

// runAt has a server run a join, in the place of one statement and within its limits. It needs no memory to speak of.
func (s *Service) runAt(ctx context.Context, at *server, want wanted, sink sql.Sink) (sql.Summary, error) {
	running, leave, err := s.enter(ctx)
	if err != nil {
		return sql.Summary{}, err
	}
	defer leave()
	limits := at.scope.limits
	running, cancel := context.WithTimeout(running, limits.Time)
	defer cancel()
	if limits.Rows > 0 {
		at.join.Limit = limits.Rows + 1 // one more shows that the result is cut short
	}
	if want.count {
		at.join.Selected, at.columns, at.cells = nil, []sql.Column{{Name: "rows", Type: catalog.Integer}}, profile.JoinedRows{}
		at.cells.AddTyped(catalog.Integer, false)
	}
	out := delivery{at: at, sink: sink}
	if err = at.checkSources(); err == nil {
		err = source.JoinAt(running, at.source, at.join, out.take)
	}
	switch {
	case err == nil:
		return out.summary, out.begin()
	case ctx.Err() != nil:
		return out.summary, ctx.Err()
	case s.alive.Err() != nil:
		return out.summary, errStopping
	case running.Err() != nil:
		return out.summary, Refusal(&sql.LimitError{Resource: sql.Time, Limit: int64(limits.Time)})
	case out.refusal != nil:
		return out.summary, out.refusal
	case errors.Is(err, source.ErrNoColumn):
		err = errors.New("a table lacks a column of the catalog, or the user may not read it")
	}
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return out.summary, refusal
	}
	return out.summary, refuse(wire.CodeSource, "the join failed on %s: %v", at.ran.RanOnText, err)
}

// checkSources fails once a source of the join is out of its hours, or it or the cluster has other settings.
func (at *server) checkSources() error {
	before, now := at.scope.settings, at.scope.service.options.Site.Settings()
	for _, own := range at.own {
		if err := checkHours(own.settings); err != nil {
			return err
		}
		if now != before {
			if err := checkUnchanged(own.settings, now); err != nil {
				return err
			}
		}
	}
	if at.dialect == joinsql.Trino && (now.TrinoCluster != before.TrinoCluster || !slices.Equal(now.Trino, before.Trino)) {
		return refuse(wire.CodeRefused, "the settings for Trino changed while the statement ran: run it again")
	}
	return nil
}

// delivery hands a server's rows to a sink.
type delivery struct {
	at      *server
	sink    sql.Sink
	begun   bool
	summary sql.Summary
	refusal error // the sink's
}

// begin waits for the first row, so that most failures leave the sink untouched.
func (d *delivery) begin() error {
	if !d.begun {
		d.begun, d.refusal = true, d.sink.Columns(d.at.columns)
	}
	return d.refusal
}

func (d *delivery) take(stored *source.Batch) error {
	defer stored.Release()
	if err := d.at.checkSources(); err != nil {
		return err
	}
	batch, err := d.at.cells.Spell(stored)
	if err != nil {
		return err
	}
	defer batch.Release()
	if err := d.begin(); err != nil {
		return err
	}
	rows := int64(batch.Rows)
	if most := d.at.scope.limits.Rows; most > 0 && d.summary.Rows+rows > most {
		rows, d.summary.Truncated = most-d.summary.Rows, true
	}
	taken, err := sql.Deliver(batch, int(rows), d.at.columns, d.sink)
	d.summary.Rows, d.refusal = d.summary.Rows+int64(taken), err
	return err
}
