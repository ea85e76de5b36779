package sourcetest

import (
	"strings"

	"aurum/profile/source"
)

// Spell returns a scan as one line: the names, then each row after " | ", with commas between cells and plus signs
// between a list's items. A fault gives its message.
func Spell(scan func(source.Emit) (source.Schema, error)) (string, source.Schema) {
	table, schema, err := Collect(func(emit source.Emit) (source.Schema, error) {
		return scan(func(batch *source.Batch) error {
			for _, item := range batch.Items {
				joined := string(batch.Cell(item.Row, item.Column)) + "+" + string(batch.Data[item.Start:item.End])
				batch.Cells[item.Row*batch.Width+item.Column] = batch.Keep([]byte(joined))
			}
			return emit(batch)
		})
	})
	if err != nil {
		return err.Error(), schema
	}
	lines := []string{strings.Join(table.Columns, ",")}
	for _, row := range table.Rows {
		lines = append(lines, strings.Join(row, ","))
	}
	return strings.Join(lines, " | "), schema
}
