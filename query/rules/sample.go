package rules

import (
	"context"
	"math/rand/v2"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// null is the code of a cell without a value.
const null = 0

// sample is an even draw of a table's rows, in random order.
type sample struct {
	columns []sampled
	rows    int
	// seen is how many rows it was drawn from, and cut says that the table has more.
	seen int
	cut  bool
}

type sampled struct {
	catalog.Column
	// codes numbers the values from 1 to distinct. Numbers and times also have magnitudes.
	codes      []int32
	distinct   int
	magnitudes []float64
}

// draw fills a reservoir. Its seed is fixed, so the same rows give the same rules.
func draw(ctx context.Context, table Table, columns []catalog.Column) (_ *sample, err error) {
	size, random := min(SampleRows, SampleCells/len(columns)), rand.New(rand.NewPCG(1, 1))
	s, hashes := &sample{}, make([][]uint64, len(columns))
	var names []string
	for _, column := range columns {
		names, s.columns = append(names, column.Name), append(s.columns, sampled{Column: column})
	}
	s.cut, err = table.scan(ctx, names, func(batch *source.Batch, row int) bool {
		s.seen++
		place := random.IntN(s.seen)
		if place >= size {
			return true
		}
		s.rows = min(s.seen, size)
		for i := range s.columns {
			column, cell, hash := &s.columns[i], batch.Cell(row, i), uint64(null)
			if len(cell) > 0 {
				hash = identity(cell, column.Type, 0)
			}
			if hashes[i] = put(hashes[i], s.rows, place, hash); orderable(column.Type, column.Type) {
				column.magnitudes = put(column.magnitudes, s.rows, place, magnitude(cell, column.Type))
			}
		}
		return true
	})
	codes := map[uint64]int32{}
	for i := range s.columns {
		clear(codes)
		codes[null] = null
		column := &s.columns[i]
		column.codes = make([]int32, s.rows)
		for row, hash := range hashes[i] {
			code, known := codes[hash]
			if !known {
				column.distinct++
				code = int32(column.distinct)
				codes[hash] = code
			}
			column.codes[row] = code
		}
		hashes[i] = nil
	}
	return s, err
}

// put stores a value at a place. While the list grows to size, what was there moves to its end, which shuffles it.
func put[T any](list []T, size, place int, value T) []T {
	if len(list) < size {
		list = append(list, value)
		list[size-1] = list[place]
	}
	list[place] = value
	return list
}
