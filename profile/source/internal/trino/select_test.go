package trino

import (
	"slices"
	"testing"

	"aurum/config"
	"aurum/profile/source"
)

func TestTrinoSelectsColumnsAndTellsEmptyTextFromNull(t *testing.T) {
	s := newServer(t)
	s.Exec("CREATE TABLE t AS SELECT 1 AS id, CAST('' AS varchar) AS blank, CAST(NULL AS varchar) AS absent, 'x' AS other")
	var cells []string
	var empty []int
	selection := source.Selection{Columns: []string{"absent", "blank", "id"}}
	err := source.Select(t.Context(), s.Source(config.Source{}), source.Table{Name: s.Prefix + "t"}, selection, func(batch *source.Batch) error {
		for column := range batch.Width {
			cells = append(cells, string(batch.Cell(0, column)))
		}
		empty = batch.Empty
		return nil
	})
	if err != nil || !slices.Equal(cells, []string{"", "", "1"}) || !slices.Equal(empty, []int{1}) {
		t.Fatalf("got %q, empty %v, error %v", cells, empty, err)
	}
}
