package sketch

import (
	"fmt"
	"testing"

	"aurum/profile/internal/hashset"
	"aurum/profile/source"
	"aurum/profile/values"
)

// BenchmarkNewCells adds a column in which no cell repeats.
func BenchmarkNewCells(b *testing.B) {
	const rows = 200000
	for name, form := range map[string]string{"integer": "%d%03d", "price": "%d%03d.25", "text": "item %d-%d", "open": "%d.%03d", "comma": "%d.%03d,25"} {
		batch := source.NewBatch(1)
		for i := range rows {
			batch.Add(fmt.Appendf(nil, form, 1+i/1000, i%1000))
			batch.EndRow()
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				space := hashset.NewSpace(hashset.NewBudget(1<<30), b.TempDir())
				if err := NewTable(values.DefaultKey(), space).Add(batch); err != nil {
					b.Fatal(err)
				}
				space.Close()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/cell")
		})
	}
}
