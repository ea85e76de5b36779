package sketch

import (
	"cmp"
	"slices"

	"aurum/profile/source"
	"aurum/profile/values"
)

// SampledRows holds the hashes of a sample of rows, to be looked up among a table's known values.
// A sample is too small to settle how a column is read, so each value is kept under all its readings.
type SampledRows struct {
	Key  values.Key
	Rows int
	// Values counts the cells and the items of lists that are kept.
	Values int

	columns    []sampledColumn
	normalizer values.Normalizer
	reader     values.Reader
}

type sampledColumn struct {
	values   []sampledCell
	readings []reading
}

// sampledCell is a cell that is not null, or an item of a list.
type sampledCell struct {
	row      int32
	item, na bool
	truth    bool // a word that a column of booleans respells
}

type reading struct {
	hash  uint64
	value int32 // in sampledColumn.values
}

// Add takes in a batch.
func (s *SampledRows) Add(batch *source.Batch) {
	for len(s.columns) < batch.Width {
		s.columns = append(s.columns, sampledColumn{})
	}
	binary := func(column int) bool { return column < len(batch.Binary) && batch.Binary[column] }
	for row := range batch.Rows {
		for column := range batch.Width {
			s.add(&s.columns[column], sampledCell{row: int32(s.Rows + row)}, batch.Cell(row, column), binary(column))
		}
	}
	for _, item := range batch.Items {
		s.add(&s.columns[item.Column], sampledCell{row: int32(s.Rows + item.Row), item: true}, batch.Data[item.Start:item.End], binary(item.Column))
	}
	s.Rows += batch.Rows
}

func (s *SampledRows) add(c *sampledColumn, seen sampledCell, cell []byte, binary bool) {
	if len(cell) == 0 {
		return
	}
	keep := func(text []byte) { c.readings = append(c.readings, reading{s.Key.Hash(text), int32(len(c.values))}) }
	if binary {
		keep(cell)
	} else {
		switch value := s.normalizer.Normalize(cell); value.Kind {
		case values.Null:
			return
		case values.NA:
			seen.na = true
			keep([]byte("na"))
		default:
			seen.truth = value.Kind == values.Text && values.BooleanWord(value.Text)
			keep(value.Text)
			if r := s.reader.Read(cell, value); r != nil {
				for _, other := range [...]values.Value{r.Written, r.Under[0], r.Under[1]} {
					if other.Kind != values.Null {
						keep(other.Text)
					}
				}
			}
		}
	}
	c.values = append(c.values, seen)
	s.Values++
}

// Lookup calls found with the index of each of the ascending distinct hashes that a column is known to hold.
type Lookup func(hashes []uint64, found func(index int)) error

// Compare returns the rows in which a column has a value that it was not known to hold, and those in which it is not null.
func (s *SampledRows) Compare(column int, boolean bool, lookup Lookup) (novel, filled []bool, err error) {
	novel, filled = make([]bool, s.Rows), make([]bool, s.Rows)
	if column >= len(s.columns) {
		return novel, filled, nil
	}
	c := &s.columns[column]
	slices.SortFunc(c.readings, func(a, b reading) int { return cmp.Compare(a.hash, b.hash) })
	var hashes []uint64
	var starts []int
	for i, r := range c.readings {
		if i == 0 || r.hash != c.readings[i-1].hash {
			hashes, starts = append(hashes, r.hash), append(starts, i)
		}
	}
	starts = append(starts, len(c.readings))
	known := make([]bool, len(c.values))
	err = lookup(hashes, func(index int) {
		for _, r := range c.readings[starts[index]:starts[index+1]] {
			known[r.value] = true
		}
	})
	for i, value := range c.values {
		if value.na && !known[i] {
			continue // null in this column
		}
		filled[value.row] = filled[value.row] || !value.item
		if respelt := boolean && value.truth; !known[i] && !respelt {
			novel[value.row] = true
		}
	}
	return novel, filled, err
}
