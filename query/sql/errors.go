package sql

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/ncruces/go-sqlite3"
)

// ErrReadOnly is wrapped by the StatementError for anything but one query.
var ErrReadOnly = errors.New("SQL is read-only: it runs one SELECT, WITH or VALUES statement")

// StatementError is a mistake in a statement. It may quote the statement, but never a cell.
type StatementError struct{ Err error }

func (e *StatementError) Error() string { return e.Err.Error() }
func (e *StatementError) Unwrap() error { return e.Err }

func statementErrorf(format string, args ...any) error {
	return &StatementError{fmt.Errorf(format, args...)}
}

// Resource is something that a statement can run out of.
type Resource string

// The resources.
const (
	Time   Resource = "time"
	Memory Resource = "memory"
	Disk   Resource = "temporary disk space"
)

// LimitError says that a statement was stopped at a limit. Too many rows are no error: see Summary.Truncated.
type LimitError struct {
	Resource Resource
	// Limit is in nanoseconds or bytes.
	Limit int64
}

func (e *LimitError) Error() string {
	limit := humanize.IBytes(uint64(e.Limit))
	if e.Resource == Time {
		limit = time.Duration(e.Limit).String()
	}
	return fmt.Sprintf("the statement reached the limit on %s (%s)", e.Resource, limit)
}

// messageOf is SQLite's message without the name of its code.
func messageOf(err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), "sqlite3: "), "SQL logic error: ")
}

// valueFreeMessages are the beginnings of messages that SQLite gives while it runs. What follows them may be a cell.
var valueFreeMessages = []string{
	"integer overflow", "malformed JSON", "bad JSON path", "JSON cannot hold BLOB values", "JSON nested too deep",
	"json_object() labels must be TEXT", "json_object() requires an even number of arguments",
	"string or blob too big", "datatype mismatch", "LIKE or GLOB pattern too complex",
	"ESCAPE expression must be a single character", "invalid Unicode escape",
	"argument of ntile must be a positive integer", "second argument to nth_value must be a positive integer",
	"frame starting offset must be a non-negative", "frame ending offset must be a non-negative",
}

// withoutValues words an error that SQLite raised after it had seen rows.
func withoutValues(err error) error {
	for _, known := range valueFreeMessages {
		if strings.HasPrefix(messageOf(err), known) {
			return statementErrorf("the statement failed on a value: %s", known)
		}
	}
	var code sqlite3.ErrorCode
	if errors.As(err, &code) && code != sqlite3.ERROR {
		return fmt.Errorf("the SQL engine failed: %w", code)
	}
	return statementErrorf("a function refused its argument, which is not shown because it may be a cell")
}
