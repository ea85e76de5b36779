package render

import (
	"io"

	"aurum/agent/rowfile"
	"aurum/agent/wire"
	"aurum/profile/catalog"
)

// SQLTable lays the result of a statement out for a terminal.
type SQLTable struct {
	to      io.Writer
	columns []wire.SQLColumn
	table   *Table
	cells   []string
}

// NewSQLTable starts a table, which prints nothing unless it gets a row.
func NewSQLTable(to io.Writer) *SQLTable { return &SQLTable{to: to} }

// Columns names the columns.
func (t *SQLTable) Columns(columns []wire.SQLColumn) error {
	t.columns = columns
	return nil
}

// Row adds a row. The first decides how the columns without a type are aligned.
func (t *SQLTable) Row(row []any) error {
	if t.table == nil {
		t.begin(row)
	}
	t.cells = t.cells[:0]
	for _, cell := range row {
		t.cells = append(t.cells, rowfile.Spell(cell, "NULL"))
	}
	return t.table.Row(t.cells...)
}

func (t *SQLTable) begin(first []any) {
	headings := make([]Heading, len(t.columns))
	for i, column := range t.columns {
		headings[i] = Heading{Title: Escape(column.Name), Numeric: column.Type == string(catalog.Integer) || column.Type == string(catalog.Number)}
		switch first[i].(type) {
		case int64, float64:
			headings[i].Numeric = true
		}
	}
	t.table = NewTable(t.to, headings...)
	for i := range headings {
		t.table.widen(i, " ") // a column of empty text is still part of the result
	}
}

// Flush writes the rows that are held back.
func (t *SQLTable) Flush() error {
	if t.table == nil {
		return nil
	}
	return t.table.Flush()
}
