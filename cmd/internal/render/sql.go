package render

import (
	"encoding/hex"
	"io"
	"strconv"
	"strings"
	"unicode"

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
		t.cells = append(t.cells, spell(cell, "NULL"))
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

// SQLCSV writes the result of a statement so that no spreadsheet runs its text, and its numbers stay numbers.
// Null is an empty field, and empty text is "".
type SQLCSV struct {
	to   io.Writer
	line []byte
}

// NewSQLCSV starts a file. Give it a buffered writer.
func NewSQLCSV(to io.Writer) *SQLCSV { return &SQLCSV{to: to} }

// Columns writes the header.
func (c *SQLCSV) Columns(columns []wire.SQLColumn) error {
	names := make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return c.Row(names)
}

// Row writes a row.
func (c *SQLCSV) Row(row []any) error {
	c.line = c.line[:0]
	for i, cell := range row {
		if i > 0 {
			c.line = append(c.line, ',')
		}
		if text, ok := cell.(string); ok {
			c.line = appendField(c.line, text)
		} else {
			c.line = append(c.line, spell(cell, "")...)
		}
	}
	c.line = append(c.line, '\n')
	_, err := c.to.Write(c.line)
	return err
}

// Flush has nothing to write, since no row is held back.
func (c *SQLCSV) Flush() error { return nil }

func appendField(line []byte, text string) []byte {
	if start := strings.TrimLeftFunc(text, unicode.IsSpace); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		text = "'" + text
	}
	text = escapeKeepingLayout(text)
	// Some spreadsheets split at semicolons and tabs, and some take quoted digits for text.
	if strings.ContainsAny(text, ",;\"\t\r\n") || strings.Trim(text, "0123456789.eE ") == "" {
		return append(line, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
	}
	return append(line, text...)
}

// escapeKeepingLayout is Escape for all but tabs and line ends, which a quoted field can hold.
func escapeKeepingLayout(text string) string {
	var safe strings.Builder
	for at := strings.IndexAny(text, "\t\r\n"); at >= 0; at = strings.IndexAny(text, "\t\r\n") {
		safe.WriteString(Escape(text[:at]))
		safe.WriteByte(text[at])
		text = text[at+1:]
	}
	return safe.String() + Escape(text)
}

func spell(cell any, null string) string {
	switch value := cell.(type) {
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return wire.FormatNumber(value)
	case bool:
		return strconv.FormatBool(value)
	case []byte:
		return `\x` + hex.EncodeToString(value)
	}
	return null
}
