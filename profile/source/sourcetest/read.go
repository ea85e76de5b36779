package sourcetest

import (
	"context"
	"errors"
	"testing"

	"aurum/profile/source"
)

// List returns a source's tables by name, and fails the test on any problem.
func List(t testing.TB, src source.Source) map[string]source.Table {
	t.Helper()
	listing, err := src.List(t.Context())
	if err != nil || len(listing.Problems) > 0 {
		t.Fatalf("List: error %v, problems %v", err, listing.Problems)
	}
	tables := map[string]source.Table{}
	for _, table := range listing.Tables {
		tables[table.Name] = table
	}
	if len(tables) != len(listing.Tables) {
		t.Fatalf("List repeats a name: %v", listing.Tables)
	}
	return tables
}

// Read returns one table of a source.
func Read(ctx context.Context, src source.Source, table source.Table) (Table, source.Schema, error) {
	return Collect(func(emit source.Emit) (source.Schema, error) { return src.Scan(ctx, table, source.ScanOptions{}, emit) })
}

// Collect returns the rows of a scan. It wipes each batch, so that a source which still uses one is caught.
func Collect(scan func(source.Emit) (source.Schema, error)) (Table, source.Schema, error) {
	var table Table
	schema, err := scan(func(batch *source.Batch) error {
		if len(batch.Cells) != batch.Rows*batch.Width {
			return errors.New("a batch's cells are not rows × width")
		}
		for row := range batch.Rows {
			cells := make([]string, batch.Width)
			for column := range cells {
				cells[column] = string(batch.Cell(row, column))
			}
			table.Rows = append(table.Rows, cells)
		}
		clear(batch.Data[:cap(batch.Data)])
		batch.Release()
		return nil
	})
	if err != nil {
		return Table{}, schema, err
	}
	for _, column := range schema.Columns {
		table.Columns = append(table.Columns, column.Name)
	}
	for i, row := range table.Rows {
		if len(row) > len(table.Columns) {
			return Table{}, schema, errors.New("a batch is wider than the schema")
		}
		table.Rows[i] = append(row, make([]string, len(table.Columns)-len(row))...)
	}
	return table, schema, nil
}
