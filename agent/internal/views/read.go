package views

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/sql"
)

// Read runs a view, and streams the named columns as sql.Table.Read does. It returns the types that they had.
// The tables must be its inputs, under the names that they had when it was made.
func (d *Definition) Read(ctx context.Context, inputs sql.Tables, limits sql.Limits, columns []string, emit source.Emit) ([]catalog.Type, error) {
	out := &batcher{emit: emit, types: make([]catalog.Type, len(columns)), width: len(d.Columns)}
	for _, name := range columns {
		at := slices.IndexFunc(d.Columns, func(c Column) bool { return c.Name == name })
		if at < 0 {
			return nil, refuse("the view %s has no column %q", d.Name, name)
		}
		out.places = append(out.places, at)
	}
	limits.Rows = 0 // it bounds an answer, and would cut a view short unseen
	if _, err := sql.Run(ctx, inputs, d.narrowed(out.places), limits, out); err != nil {
		return nil, err
	}
	return out.types, out.flush()
}

// narrowed puts null in the columns that are not wanted, so that the engine need not ask their sources for them.
func (d *Definition) narrowed(wanted []int) string {
	statement := strings.TrimRight(d.SQL, "; \t\r\n")
	names, chosen := make([]string, len(d.Columns)), make([]string, len(d.Columns))
	for i := range d.Columns {
		names[i], chosen[i] = "c"+strconv.Itoa(i), "NULL"
	}
	for _, at := range wanted {
		chosen[at] = names[at]
	}
	// A semicolon or an open comment could end the statement inside the brackets.
	if !slices.Contains(chosen, "NULL") || strings.Contains(statement, ";") || strings.Contains(statement, "/*") {
		return d.SQL
	}
	return fmt.Sprintf("WITH view_%[1]s(%[2]s) AS (%[3]s\n) SELECT %[4]s FROM view_%[1]s", d.ID, strings.Join(names, ", "), statement, strings.Join(chosen, ", "))
}

// batcher is the sql.Sink that turns a result back into a source's batches.
type batcher struct {
	emit   source.Emit
	width  int   // of the result
	places []int // in the result, of each column of a batch

	types []catalog.Type
	typed []bool // by the engine, not by the cells
	batch *source.Batch
	cell  []byte
}

func (b *batcher) Columns(columns []sql.Column) error {
	if len(columns) != b.width {
		return refuse("the view had %d columns, and now has %d", b.width, len(columns))
	}
	for i, at := range b.places {
		b.types[i], b.typed = columns[at].Type, append(b.typed, columns[at].Type != "")
	}
	return nil
}

func (b *batcher) Row(row []any) error {
	if b.batch == nil {
		b.batch = source.NewBatch(len(b.places))
	}
	for i, at := range b.places {
		var kind catalog.Type
		if b.cell, kind = spell(b.cell[:0], row[at]); kind != "" && len(b.cell) == 0 {
			b.batch.Empty = append(b.batch.Empty, len(b.batch.Cells))
		}
		if !b.typed[i] {
			b.types[i] = widest(b.types[i], kind)
		}
		b.batch.Add(b.cell)
	}
	if b.batch.EndRow(); b.batch.Full() || b.batch.Rows >= source.BatchCells {
		return b.flush()
	}
	return nil
}

func (b *batcher) flush() error {
	batch := b.batch
	if b.batch = nil; batch == nil {
		return nil
	}
	for _, kind := range b.types {
		batch.Binary = append(batch.Binary, kind == catalog.Binary)
	}
	return b.emit(batch)
}

// spell gives no type for null.
func spell(to []byte, cell any) ([]byte, catalog.Type) {
	switch value := cell.(type) {
	case int64:
		return strconv.AppendInt(to, value, 10), catalog.Integer
	case float64:
		return strconv.AppendFloat(to, value, 'f', -1, 64), catalog.Number
	case bool:
		return strconv.AppendBool(to, value), catalog.Boolean
	case string:
		return append(to, value...), catalog.Text
	case []byte:
		return append(to, value...), catalog.Binary
	}
	return to, ""
}

func widest(a, b catalog.Type) catalog.Type {
	switch {
	case a == b || a == "" || b == "":
		return cmp.Or(a, b)
	case a.Numeric() && b.Numeric():
		return catalog.Number
	}
	return catalog.Text
}
