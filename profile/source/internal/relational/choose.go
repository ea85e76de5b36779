package relational

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"aurum/profile/source"
)

// Comparison says which filters a server can apply to a column without losing a row.
type Comparison uint8

// The comparisons.
const (
	Incomparable Comparison = iota
	AsInteger
	AsNumber
	AsTime
	AsText
	AsUUID
)

// Select implements source.Selector.
func (d *database) Select(ctx context.Context, table source.Table, selection source.Selection, emit source.Emit) error {
	return d.read(ctx, emit, func(ctx context.Context, session Session, rows *Writer) error {
		rows.selecting = true
		return session.Select(ctx, table.Name, selection, rows)
	})
}

// Column finds a column by name.
func (s Select) Column(name string) (Column, bool) {
	at := slices.IndexFunc(s.Columns, func(column Column) bool { return column.Name == name })
	if at < 0 {
		return Column{}, false
	}
	return s.Columns[at], true
}

// Narrow returns the statement that reads a selection's columns, in their order, and the conditions
// that push makes of its filters.
func (s Select) Narrow(selection source.Selection, push func(*Where, Column, source.Filter)) (narrowed Select, where Where, err error) {
	narrowed.From = s.From
	for _, name := range selection.Columns {
		column, found := s.Column(name)
		if !found {
			return Select{}, Where{}, source.ErrNoColumn
		}
		narrowed.Columns = append(narrowed.Columns, column)
	}
	for _, filter := range selection.Filters {
		if column, found := s.Column(filter.Column); found && push != nil {
			push(&where, column, filter)
		}
	}
	return narrowed, where, nil
}

// Where gathers conditions, and the values of their parameters.
type Where struct {
	conditions []string
	Arguments  []string
}

// Add adds a condition with one parameter.
func (w *Where) Add(condition, argument string) {
	w.conditions, w.Arguments = append(w.conditions, condition), append(w.Arguments, argument)
}

// SQL returns the clause, which may be empty.
func (w *Where) SQL() string {
	if len(w.conditions) == 0 {
		return ""
	}
	return " WHERE (" + strings.Join(w.conditions, ") AND (") + ")"
}

// IsASCII reports whether text fits every encoding that a database may have.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
