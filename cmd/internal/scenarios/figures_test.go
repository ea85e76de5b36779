package scenarios

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// The larger tables overflow the counter of recent cells, and the sizes that are kept exactly.
func TestFiguresAreThoseOfTheRows(t *testing.T) {
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	tables := map[string][]int{}
	for _, rows := range []int{101, 5001, 600_001} {
		cells := make([]int, rows)
		for i := range cells {
			if cells[i] = random.IntN(10*rows) - rows; i%5 == 0 {
				cells[i] = 7
			}
		}
		name := fmt.Sprint("of", rows, "rows.csv")
		tables[name] = cells
		must(t, os.WriteFile(filepath.Join(folder, name), []byte("n\n"+lines(rows, func(i int) string { return fmt.Sprint(cells[i]) })), 0o600))
	}
	c, _ := serve(t, folder)
	for name, cells := range tables {
		slices.Sort(cells)
		described, err := c.Describe(t.Context(), name)
		must(t, err)
		column, rows := described.Results[0], len(cells)
		sevens := len(slices.DeleteFunc(slices.Clone(cells), func(n int) bool { return n != 7 }))
		got := fmt.Sprintf("%.0f %.0f %d %v:%d", column.Min, column.Max, column.Distinct, column.Top[0].Value, column.Top[0].Rows)
		if want := fmt.Sprintf("%d %d %d 7:%d", cells[0], cells[rows-1], len(slices.Compact(slices.Clone(cells))), sevens); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		var median float64
		if _, err := fmt.Sscan(fmt.Sprint(column.Median), &median); err != nil || median < float64(cells[rows/2-rows/100]) || median > float64(cells[rows/2+rows/100]) {
			t.Errorf("%s: the median is %d, not %v", name, cells[rows/2], column.Median)
		}
	}
}
