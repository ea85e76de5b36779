package grid

import (
	"context"
	"slices"

	"aurum/profile/source"
)

// maxMerged bounds the merged ranges that are kept. Those of a header come first.
const maxMerged = 10_000

// Range is cells of a sheet. Its rows count from 1, its columns from 0, and both ends belong to it.
type Range struct{ Top, Bottom, Left, Right int }

// Declared is a table that a workbook itself declares.
type Declared struct {
	Range
	// Totals is how many of its last rows are no data.
	Totals int
}

// sheet is what a grid knows only if it is a worksheet.
type sheet struct {
	// inUse says that rows came through AddRow, and do not show how many empty cells they end with.
	inUse    bool
	open     *source.Batch
	width    int
	starts   []uint32 // of the open batch's rows, in its data
	numbers  []int
	declared []Declared
	merged   []Range
}

// Declare names a table of the sheet. It comes before any row.
func (t *Table) Declare(table Declared) { t.sheet.declared = append(t.sheet.declared, table) }

// Merge names cells that the sheet shows as one. It may come after the rows.
func (t *Table) Merge(cells Range) {
	if cells.Right > cells.Left && len(t.sheet.merged) < maxMerged {
		t.sheet.merged = append(t.sheet.merged, cells)
	}
}

// AddRow adds one row of any width, with its number. It keeps no reference to cells.
func (t *Table) AddRow(ctx context.Context, number int, cells []string) error {
	s := &t.sheet
	if s.inUse = true; s.open != nil && (s.open.Full() || len(cells) > s.open.Width) {
		if err := t.closeBatch(ctx); err != nil {
			return err
		}
	}
	if s.open == nil {
		s.width = max(s.width, len(cells), 1)
		s.open = source.NewBatch(s.width)
	}
	s.starts, s.numbers = append(s.starts, uint32(len(s.open.Data))), append(s.numbers, number)
	for _, cell := range cells {
		s.open.Add([]byte(cell))
	}
	s.open.EndRow()
	return nil
}

func (t *Table) closeBatch(ctx context.Context) error {
	batch, starts, numbers := t.sheet.open, t.sheet.starts, t.sheet.numbers
	if t.sheet.open, t.sheet.starts, t.sheet.numbers = nil, nil, nil; batch == nil {
		return nil
	}
	return t.Add(ctx, batch, func(offset uint32) int {
		after, _ := slices.BinarySearch(starts, offset+1)
		return numbers[after-1]
	})
}

// spans returns the merged ranges of a table that starts at a column.
func (s *sheet) spans(left int) []Range {
	spans := slices.Clone(s.merged)
	for i := range spans {
		spans[i].Left, spans[i].Right = spans[i].Left-left, spans[i].Right-left
	}
	return spans
}

// within returns the declared tables that start in some columns.
func (s *sheet) within(left, right int) []Declared {
	return slices.DeleteFunc(slices.Clone(s.declared), func(d Declared) bool { return d.Left < left || d.Left >= right })
}

// FirstColumn is the column of the sheet in which the table starts. It is valid after Finish.
func (t *Table) FirstColumn() int { return t.section.left }
