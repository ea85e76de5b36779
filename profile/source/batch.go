package source

import (
	"slices"
	"sync"
)

// A batch is full at either bound, so that it stays in the processor's cache.
const (
	BatchBytes = 256 << 10
	BatchCells = 32 << 10
)

// Span places one cell in a batch's data. An empty span is null.
type Span struct{ Start, End uint32 }

// Item is a value of a list after its first, which lies in the row's own cell.
type Item struct {
	Row, Column int
	Span
}

// Batch is a run of rows, each cell as UTF-8 text. A later batch of a scan may be wider or narrower than an earlier one;
// the columns that a batch lacks are null in it.
type Batch struct {
	Width int
	Rows  int
	Data  []byte
	Cells []Span // Rows × Width, row by row
	Items []Item
	// Binary marks the columns whose cells are raw bytes. It may be shorter than Width, and is never changed.
	Binary []bool
	// Empty lists, ascending, the indexes in Cells of those that are empty text and not null. Only a Selector sets it.
	Empty []int
}

var batches = sync.Pool{New: func() any { return new(Batch) }}

// NewBatch returns an empty batch of rows with width cells each.
func NewBatch(width int) *Batch {
	b := batches.Get().(*Batch)
	*b = Batch{Width: width, Data: b.Data[:0], Cells: b.Cells[:0], Items: b.Items[:0]}
	return b
}

// Release recycles the batch.
func (b *Batch) Release() { batches.Put(b) }

// Add appends the next cell of the current row.
func (b *Batch) Add(cell []byte) { b.Cells = append(b.Cells, b.Keep(cell)) }

// Keep copies text into the batch's data.
func (b *Batch) Keep(text []byte) Span {
	start := len(b.Data)
	b.Data = append(b.Data, text...)
	return Span{uint32(start), uint32(len(b.Data))}
}

// Put adds a value to a cell that exists. If the cell has one already, the new value is a further item of its list.
func (b *Batch) Put(row, column int, value Span) {
	if cell := &b.Cells[row*b.Width+column]; cell.Start == cell.End {
		*cell = value
	} else if value.Start < value.End {
		b.Items = append(b.Items, Item{Row: row, Column: column, Span: value})
	}
}

// EndRow closes the current row, and fills its missing cells with nulls.
func (b *Batch) EndRow() {
	b.Rows++
	for len(b.Cells) < b.Rows*b.Width {
		b.Cells = append(b.Cells, Span{})
	}
}

// Full reports whether the batch should be emitted.
func (b *Batch) Full() bool {
	return len(b.Data) >= BatchBytes || len(b.Cells) >= BatchCells || b.Width == 0 && b.Rows >= BatchCells
}

// Cell returns one cell, which is empty if null.
func (b *Batch) Cell(row, column int) []byte {
	if column >= b.Width {
		return nil
	}
	span := b.Cells[row*b.Width+column]
	return b.Data[span.Start:span.End]
}

// IsEmptyText reports whether a cell is listed in Empty.
func (b *Batch) IsEmptyText(row, column int) bool {
	_, found := slices.BinarySearch(b.Empty, row*b.Width+column)
	return found && column < b.Width
}

// Pick gives up the batch for one whose column i is column places[i], or null if that is negative.
// Where defaults has a value for a column, it stands in for an empty cell.
func (b *Batch) Pick(places []int, defaults [][]byte) *Batch {
	picked := NewBatch(len(places))
	picked.Rows, picked.Binary = b.Rows, make([]bool, len(places))
	picked.Data, b.Data = b.Data, picked.Data
	fallbacks := make([]Span, len(places))
	for i, value := range defaults {
		fallbacks[i] = picked.Keep(value)
	}
	for i, place := range places {
		picked.Binary[i] = place >= 0 && place < len(b.Binary) && b.Binary[place]
		for _, item := range b.Items {
			if item.Column == place {
				picked.Items = append(picked.Items, Item{Row: item.Row, Column: i, Span: item.Span})
			}
		}
	}
	for row := range b.Rows {
		for i, place := range places {
			span := fallbacks[i]
			if place >= 0 {
				if own := b.Cells[row*b.Width+place]; own.Start < own.End {
					span = own
				} else if span.Start == span.End && b.IsEmptyText(row, place) {
					picked.Empty = append(picked.Empty, len(picked.Cells))
				}
			}
			picked.Cells = append(picked.Cells, span)
		}
	}
	b.Release()
	return picked
}

// Filter keeps only the rows that pass a test, which sees each at its old place.
func (b *Batch) Filter(keep func(row int) bool) {
	places, kept := make([]int, b.Rows), 0
	for row := range places {
		if places[row] = -1; keep(row) {
			places[row], kept = kept, kept+1
		}
	}
	for row, place := range places {
		if place >= 0 && place < row {
			copy(b.Cells[place*b.Width:], b.Cells[row*b.Width:(row+1)*b.Width])
		}
	}
	b.Rows, b.Cells = kept, b.Cells[:kept*b.Width]
	b.Items = slices.DeleteFunc(b.Items, func(item Item) bool { return places[item.Row] < 0 })
	for i := range b.Items {
		b.Items[i].Row = places[b.Items[i].Row]
	}
	b.Empty = slices.DeleteFunc(b.Empty, func(cell int) bool { return places[cell/b.Width] < 0 })
	for i, cell := range b.Empty {
		b.Empty[i] = places[cell/b.Width]*b.Width + cell%b.Width
	}
}
