package sourcetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/profile/source"
)

// Folder is the fixture of a source over dir, in which each table is one file that encode makes.
func Folder(t *testing.T, src source.Source, dir, extension string, encode func(Table) []byte) Fixture {
	return Fixture{
		Source: src,
		Put: func(name string, table Table) string {
			if err := os.WriteFile(filepath.Join(dir, name+extension), encode(table), 0o600); err != nil {
				t.Fatal(err)
			}
			return name + extension
		},
		Drop: func(name string) {
			if err := os.Remove(filepath.Join(dir, name+extension)); err != nil {
				t.Fatal(err)
			}
		},
	}
}

// Columns returns the cells of a scan by column, with "|" between rows and "," between the items of a list.
func Columns(scan func(source.Emit) (source.Schema, error)) (map[string]string, source.Schema, error) {
	var rows []map[int]string
	schema, err := scan(func(batch *source.Batch) error {
		first := len(rows)
		for row := range batch.Rows {
			rows = append(rows, map[int]string{})
			for column := range batch.Width {
				rows[first+row][column] = string(batch.Cell(row, column))
			}
		}
		for _, item := range batch.Items {
			rows[first+item.Row][item.Column] += "," + string(batch.Data[item.Start:item.End])
		}
		batch.Release()
		return nil
	})
	columns := map[string]string{}
	for i, column := range schema.Columns {
		cells := make([]string, len(rows))
		for row := range rows {
			cells[row] = rows[row][i]
		}
		columns[column.Name] = strings.Join(cells, "|")
	}
	return columns, schema, err
}
