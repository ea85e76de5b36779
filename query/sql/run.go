package sql

import (
	"cmp"
	"context"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/catalog"
)

// describeMemoryBytes bounds the planning of a statement, which nested CTEs can make grow exponentially.
const describeMemoryBytes = 256 << 20

// Run streams the result of one query into sink. Errors of tables and of sink come back as they are;
// its own are a *StatementError or a *LimitError. The summary is valid even with an error.
func Run(ctx context.Context, tables Tables, statement string, limits Limits, sink Sink) (Summary, error) {
	var summary Summary
	err := withEngine(ctx, limits, func(e *engine) error {
		defer func() { summary.Scans = e.scans }()
		columns, err := e.prepare(tables, statement)
		if err != nil {
			return err
		}
		if err := e.spoolRepeated(); err != nil {
			return e.runError(err)
		}
		return e.stream(columns, limits.Rows, sink, &summary)
	})
	return summary, err
}

func (e *engine) stream(columns []Column, maxRows int64, sink Sink, summary *Summary) error {
	stmt, _, err := e.db.Prepare(e.statement)
	if err != nil {
		return e.runError(err)
	}
	defer stmt.Close()
	// The first row comes before the columns, so that most failures leave the sink untouched.
	more := stmt.Step()
	if err := cmp.Or(e.failure, stmt.Err()); err != nil {
		return e.runError(err)
	}
	if err := sink.Columns(columns); err != nil {
		return err
	}
	row := make([]any, len(columns))
	for ; more && e.failure == nil; more = stmt.Step() {
		if maxRows > 0 && summary.Rows == maxRows {
			summary.Truncated = true
			return nil
		}
		size := 0
		for i, column := range columns {
			if kind := stmt.ColumnType(i); kind == sqlite3.TEXT || kind == sqlite3.BLOB {
				if size += len(stmt.ColumnRawBlob(i)); int64(size) > e.memory/rowShare {
					return &LimitError{Memory, e.memory}
				}
			}
			row[i] = resultValue(stmt, i, column.Type)
		}
		if err := sink.Row(row); err != nil {
			return err
		}
		summary.Rows++
	}
	if err := cmp.Or(e.failure, stmt.Err()); err != nil {
		return e.runError(err)
	}
	return nil
}

// Describe checks a query without reading rows. It returns the result's columns, and each table that it uses, once.
func Describe(ctx context.Context, tables Tables, statement string) (columns []Column, used []catalog.TableID, err error) {
	err = withEngine(ctx, Limits{MemoryBytes: describeMemoryBytes}, func(e *engine) (err error) {
		if columns, err = e.prepare(tables, statement); err != nil {
			return err
		}
		for _, t := range e.tables {
			used = append(used, t.ID)
		}
		return nil
	})
	return columns, used, err
}
