package registry

import (
	"context"
	"errors"
	"io"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/csv"
	"aurum/profile/source/internal/grid"
)

// EachRow visits every row of delimited text that is not empty, however it was saved. None is taken for a header or a title.
func EachRow(text io.Reader, visit func(row []string)) error {
	all := config.Reading{Header: new(false), Keep: []string{config.Titles, config.Totals, config.Notes}}
	_, err := csv.Scan(context.Background(), text, 0, all, func(batch *source.Batch) error {
		defer batch.Release()
		for at := range batch.Rows {
			row := make([]string, batch.Width)
			for column := range row {
				row[column] = string(batch.Cell(at, column))
			}
			visit(row)
		}
		return nil
	})
	if errors.Is(err, grid.ErrEmpty) {
		return nil
	}
	return err
}
