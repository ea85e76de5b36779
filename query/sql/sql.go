// Package sql runs read-only SQL over a site's tables, on SQLite with a virtual table for each.
package sql

import (
	"context"
	"time"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// Tables finds the table that a statement names. Its error reaches the statement's author as it is.
type Tables func(ctx context.Context, name string) (*Table, error)

// Table is a table of a source, or a view.
type Table struct {
	ID      catalog.TableID
	Columns []Column
	// Rows is about how many it has, for planning.
	Rows int64
	// Read streams rows whose cell i belongs to selection.Columns[i], and calls emit from one goroutine at a time.
	// Text and bytes are as stored. A number has a point and no grouping, a boolean is true or false, a date is
	// 2006-01-02 and a timestamp 2006-01-02 15:04:05, with any fraction. A list is a JSON array, in a text column.
	Read func(ctx context.Context, selection source.Selection, emit source.Emit) error
}

// Column is a column of a table or of a result. A result's column has no type unless it comes straight from a table.
type Column struct {
	Name string
	Type catalog.Type
	// Wide marks text that holds integers beyond 64 bits, and is ordered as they are.
	Wide bool
}

// Limits bound one statement. Zero means no limit.
type Limits struct {
	Time        time.Duration
	MemoryBytes int64
	Rows        int64
	// TempDir is where the engine may spill.
	TempDir string
}

// Sink receives a result.
type Sink interface {
	Columns([]Column) error
	// Row gets nil, int64, float64, bool, string or []byte for each column, and must not keep the slice.
	Row([]any) error
}

// Summary says what a statement did.
type Summary struct {
	Rows int64
	// Truncated says that the result had more than Limits.Rows.
	Truncated bool
	Scans     []Scan
}

// Scan is one reading of a table.
type Scan struct {
	Table catalog.TableID
	Rows  int64
}
