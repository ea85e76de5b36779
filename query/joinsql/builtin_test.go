package joinsql_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"aurum/profile/source"
	"aurum/query/joinsql"
	"aurum/query/sql"
)

// records collects a result as text.
type records [][]string

func (r *records) Columns(columns []sql.Column) error {
	var header []string
	for _, column := range columns {
		header = append(header, column.Name)
	}
	*r = append(*r, header)
	return nil
}

func (r *records) Row(cells []any) error {
	record := make([]string, len(cells))
	for i, cell := range cells {
		if cell != nil {
			record[i] = fmt.Sprint(cell)
		}
	}
	*r = append(*r, record)
	return nil
}

func findTable(_ context.Context, name string) (*sql.Table, error) {
	at := slices.IndexFunc(tables, func(t table) bool { return id(t.name+".csv").String() == name })
	if at < 0 {
		return nil, fmt.Errorf("no table %q", name)
	}
	t := tables[at]
	found := &sql.Table{ID: id(t.name + ".csv"), Rows: int64(len(t.rows))}
	for _, c := range t.columns {
		found.Columns = append(found.Columns, sql.Column{Name: c.name, Type: c.found})
	}
	found.Read = func(_ context.Context, selection source.Selection, emit source.Emit) error {
		batch := source.NewBatch(len(selection.Columns))
		for _, row := range t.rows {
			for _, name := range selection.Columns {
				batch.Add([]byte(row[slices.IndexFunc(t.columns, func(c column) bool { return c.name == name })]))
			}
			batch.EndRow()
		}
		return emit(batch)
	}
	return found, nil
}

func TestTheBuiltInEngineRunsTheJoins(t *testing.T) {
	where := func(table string) (string, joinsql.Place) {
		return table + ".csv", joinsql.Place{Kind: joinsql.InFiles}
	}
	runExamples(t, joinsql.Aurum, where, func(written joinsql.SQL) ([][]string, error) {
		var got records
		_, err := sql.Run(t.Context(), findTable, written.Statement, sql.Limits{TempDir: t.TempDir()}, &got)
		return got, err
	})
}
