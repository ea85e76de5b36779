package catalog

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestEveryColumnFindsItsTable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	widths := []int{0, 1, 2, 7, blockColumns - 1, blockColumns, blockColumns + 1, 3 * blockColumns}
	for range 200 {
		tables := make([]*Table, rng.IntN(12))
		var want []uint32
		for i := range tables {
			tables[i] = &Table{ID: TableID{Table: fmt.Sprintf("t%02d", i)}, Columns: make([]Column, widths[rng.IntN(len(widths))])}
			for range tables[i].Columns {
				want = append(want, uint32(i))
			}
		}
		c := New(tables)
		if int(c.ColumnCount()) != len(want) {
			t.Fatalf("%d columns, want %d", c.ColumnCount(), len(want))
		}
		for column, table := range want {
			if got := c.TableOf(uint32(column)); got != table {
				t.Fatalf("column %d is in table %d, want %d", column, got, table)
			}
		}
	}
}
