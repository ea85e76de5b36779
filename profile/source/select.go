package source

import (
	"context"
	"errors"
	"fmt"
)

// ErrNoSelect says that a source cannot choose this table's columns itself. It comes before any row.
var ErrNoSelect = errors.New("the source cannot select from the table")

// ErrNoColumn says that a selected column is not in the table. It comes before any row, but for a table of parts.
var ErrNoColumn = errors.New("the table has no such column")

// NoColumnError is an ErrNoColumn that names the column.
type NoColumnError string

func (e NoColumnError) Error() string { return fmt.Sprintf("the table has no column %q", string(e)) }

func (NoColumnError) Unwrap() error { return ErrNoColumn }

// Select passes a selection to a source, if that is a Selector.
func Select(ctx context.Context, src Source, table Table, selection Selection, emit Emit) error {
	selector, able := src.(Selector)
	if !able {
		return ErrNoSelect
	}
	return selector.Select(ctx, table, selection, emit)
}

// Selector is a source that can leave out columns and rows where they are stored.
type Selector interface {
	// Select streams rows whose cell i belongs to selection.Columns[i], spelt as Scan spells them.
	// Emit is called from one goroutine at a time.
	Select(ctx context.Context, table Table, selection Selection, emit Emit) error
}

// Selection is the part of a table that a reader needs.
type Selection struct {
	// Columns may be empty, when only the number of rows matters.
	Columns []string
	// Filters all hold for the rows that the reader keeps. It tests them again, so a source may ignore any,
	// and must ignore one that could cost it such a row.
	Filters []Filter
}

// Filter compares a column with a value. Null passes no filter.
type Filter struct {
	Column string
	Op     Op
	// Value is an int64 or a float64 for a column of numbers, and otherwise a string, compared byte by byte.
	// A date is spelt 2006-01-02, and a timestamp 2006-01-02 15:04:05.
	Value any
	// Temporal says that the column holds dates or timestamps.
	Temporal bool
}

// Op is a comparison, as SQL spells it.
type Op string

// The comparisons.
const (
	Equal   Op = "="
	Less    Op = "<"
	AtMost  Op = "<="
	Greater Op = ">"
	AtLeast Op = ">="
)
