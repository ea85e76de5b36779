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
	AsMoment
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

// Only returns the statement that reads the named columns, in their order.
func (s Select) Only(names []string) (Select, error) {
	narrowed := Select{From: s.From}
	for _, name := range names {
		column, found := s.Column(name)
		if !found {
			return Select{}, source.ErrNoColumn
		}
		narrowed.Columns = append(narrowed.Columns, column)
	}
	return narrowed, nil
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
