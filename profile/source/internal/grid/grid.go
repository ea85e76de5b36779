// Package grid finds the table in rows of cells, as a text file or a sheet has them: its header, and the titles,
// notes, totals, empty rows and repeated headers that are not its data.
package grid

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/source"
)

// Limits on what is taken for a header, a title or a note.
const (
	MaxNameBytes = 4 << 10 // a row with a longer cell is no header
	MaxTitleRows = 100
	MaxNoteRows  = 100
)

// The table is judged on its first rows, within these bounds.
const (
	headRows  = 1000
	headBytes = 8 << 20
	// sampleRows is how many rows show what a column holds.
	sampleRows = 60
)

// ErrEmpty is returned by Finish if no cell has a value.
var ErrEmpty = errors.New("the file is empty: it has no header row")

// Table takes every row of a grid in order, the empty ones too, and emits those that are data.
// Rows are never copied: it holds a few batches back, and cuts rows out of them.
type Table struct {
	reading  config.Reading
	emit     source.Emit
	skip     int             // rows still to skip
	open     *source.Batch   // being filled by AddRow
	held     []*source.Batch // the start of the grid until it is placed, and then its end
	above    int             // empty rows that were dropped before it was placed
	placed   bool
	emitted  bool
	afterGap bool // in what was released
	several  bool // a second table was seen
	width    int
	header   []string
	body     body
	ragged   source.Ragged
	sheet    bool       // rows came through AddRow, and do not show how many empty cells they end with
	renamed  [][]string // rows below the header that seem to name the columns anew
	schema   source.Schema
}

// New returns a table that follows the settings header and skip_lines.
func New(reading config.Reading, emit source.Emit) *Table {
	return &Table{reading: reading, emit: emit, skip: reading.SkipLines}
}

// Skipped says that the caller has itself left out the lines that skip_lines names.
func (t *Table) Skipped() { t.skip = 0 }

// AddRow adds one row of any width. It keeps no reference to cells.
func (t *Table) AddRow(ctx context.Context, cells []string) error {
	t.sheet = true
	if t.open != nil && (t.open.Full() || len(cells) > t.open.Width) {
		if err := t.closeBatch(ctx); err != nil {
			return err
		}
	}
	if t.open == nil {
		t.open = source.NewBatch(max(t.width, len(cells), 1))
	}
	for _, cell := range cells {
		t.open.Add([]byte(cell))
	}
	t.open.EndRow()
	return nil
}

func (t *Table) closeBatch(ctx context.Context) error {
	batch := t.open
	if t.open = nil; batch == nil {
		return nil
	}
	return t.Add(ctx, batch)
}

// Add takes over a batch of rows, which has no list items and is no narrower than the earlier ones.
func (t *Table) Add(ctx context.Context, batch *source.Batch) error {
	t.width = max(t.width, batch.Width)
	if skipped := min(t.skip, batch.Rows); skipped > 0 {
		t.skip -= skipped
		cut(batch, skipped, batch.Rows)
	}
	t.held = append(t.held, batch)
	rows, size := 0, 0
	for _, held := range t.held {
		rows, size = rows+held.Rows, size+len(held.Data)+len(held.Cells)
	}
	if !t.placed {
		if rows < headRows && size < headBytes {
			return ctx.Err()
		}
		if err := t.place(); err != nil || !t.placed {
			return err
		}
	}
	return t.release(ctx, t.settled())
}

// settled is how many of the held batches lie above any row that may turn out to be a note or a total.
func (t *Table) settled() int {
	doubtful, size := 0, 0
	for i, batch := range slices.Backward(t.held) {
		for at := batch.Rows - 1; at >= 0; at-- {
			r := rowOf(batch, at)
			if r.blank() {
				continue
			}
			if doubtful++; doubtful <= MaxNoteRows && t.body.mayTrail(r) {
				continue
			}
			if doubtful == 1 && at == batch.Rows-1 {
				return i + 1
			}
			return i
		}
		if size += len(batch.Data) + len(batch.Cells); size > headBytes {
			return i + 1
		}
	}
	return 0
}

// release emits the first count of the held batches.
func (t *Table) release(ctx context.Context, count int) error {
	for _, batch := range t.held[:count] {
		if err := ctx.Err(); err != nil {
			return err
		}
		if t.keepData(batch); batch.Rows == 0 {
			batch.Release()
			continue
		}
		t.emitted = true
		if err := t.emit(batch); err != nil {
			return err
		}
	}
	t.held = slices.Delete(t.held, 0, count)
	return ctx.Err()
}

// keepData removes the empty rows and the repeats of the header.
func (t *Table) keepData(batch *source.Batch) {
	kept, width, data, cells := 0, batch.Width, batch.Data, batch.Cells
	key, ending := slices.IndexFunc(t.header, func(name string) bool { return name != "" }), byte(0)
	if key >= 0 {
		ending = t.header[key][len(t.header[key])-1]
	}
	key = max(key, 0)
	for at := range batch.Rows {
		// One byte clears most rows: it is no space or quote, and does not end the column's name.
		cell := cells[at*width+key]
		plain := cell.End > cell.Start && data[cell.End-1] > '"' && data[cell.End-1] != ending
		if (!plain || t.afterGap) && !t.isData(rowOf(batch, at)) {
			continue
		}
		t.measure(cells[at*width:(at+1)*width], data)
		if kept != at {
			copy(cells[kept*width:], cells[at*width:(at+1)*width])
		}
		kept++
	}
	cut(batch, 0, kept)
}

// measure notes how wide a row of data is. The cells that pad it lie nowhere in the data.
func (t *Table) measure(cells []source.Span, data []byte) {
	width, named := len(cells), t.ragged.Named
	for width > 0 && cells[width-1].End == 0 {
		width--
	}
	r, filled := row{data, cells}, width
	for named > 0 && filled > named && len(r.cell(filled-1)) == 0 {
		filled--
	}
	if !t.sheet {
		t.ragged.Row(width, filled)
	} else if named > 0 && len(r.cell(named)) > 0 { // a remark that stands apart has moved no cell
		t.ragged.Row(filled, filled)
	}
}

// rename notes a row that is read as data, though it may be a header.
func (t *Table) rename(r row) {
	names := make([]string, len(r.cells))
	for i := range names {
		names[i] = string(r.cell(i))
	}
	t.renamed = append(t.renamed, names)
}

func (t *Table) isData(r row) bool {
	if blank := r.blank(); blank || r.repeats(t.header) {
		t.afterGap = blank
		return false
	}
	if t.afterGap {
		t.lookForSecondTable(r)
	}
	return true
}

// lookForSecondTable warns of names over columns of numbers or dates, below an empty row and perhaps titles.
func (t *Table) lookForSecondTable(r row) {
	if t.afterGap = r.filled() == 1; t.afterGap || t.several || t.body.openRows || !allNames(line{row: r}) {
		return
	}
	for i, column := range t.body.columns {
		if column[text] == 0 && column.typed() && kindOf(r.cell(i)) == text {
			t.several = true
			t.rename(r)
			t.warn("a second table seems to start below an empty row, and was read as more rows of the first; save it by itself")
			return
		}
	}
}

// place finds the header, and drops it with what is above it. It does nothing while every row is empty.
func (t *Table) place() error {
	rows := t.heldRows()
	if len(rows) == 0 {
		for _, batch := range t.held {
			t.above += batch.Rows
		}
		t.keepRows(0, 0)
		t.held = t.held[:0]
		return nil
	}
	t.placed = true
	if t.reading.SkipLines == 0 {
		rows = rows[countTitles(rows):]
	}
	first := rows[0].index
	t.schema.Layout.Skip = t.above + first
	if t.schema.Layout.Header = t.hasHeader(rows); t.schema.Layout.Header {
		for i := range rows[0].cells {
			if len(rows[0].cell(i)) > MaxNameBytes {
				return fmt.Errorf("the first row is no header: cell %d is longer than %d bytes; set `header: false`", i+1, MaxNameBytes)
			}
			t.header = append(t.header, string(rows[0].cell(i)))
		}
		header := rows[0]
		_, _, last := header.shape()
		t.ragged.Named = last + 1
		if rows, first = rows[1:], first+1; len(rows) > 0 && (rows[0].isRule() || isUnits(rows)) {
			rows, first = rows[1:], rows[0].index+1
		} else if len(rows) > 0 && t.reading.Header == nil && continuesHeader(header, rows) {
			t.rename(rows[0].row)
			t.warn("the row below the header looks like more names, and was read as data; set `header: true` if it is, or `skip_lines` to name the columns by it")
		}
	}
	t.body = describe(rows, t.header)
	t.keepRows(first, -1)
	return nil
}

func (t *Table) hasHeader(rows []line) bool {
	if t.reading.Header != nil {
		return *t.reading.Header
	}
	switch judgeHeader(rows) {
	case noHeader:
		t.warn("the first row looks like data, so the columns are named by position; set `header` to settle it")
		return false
	case doubtfulHeader:
		t.warn("the row that was taken for the header may be data, so the names stay at this site; set `header` or `skip_lines` to settle it")
		t.schema.DoubtfulNames = true
	case clearHeader:
	}
	return true
}

// heldRows lists the held rows that are not empty.
func (t *Table) heldRows() []line {
	var lines []line
	index, gap := 0, false
	for _, batch := range t.held {
		lines = slices.Grow(lines, batch.Rows)
		for at := range batch.Rows {
			r := rowOf(batch, at)
			blank := r.blank()
			if !blank {
				lines = append(lines, line{row: r, index: index, afterGap: gap})
			}
			index, gap = index+1, blank
		}
	}
	return lines
}

// keepRows keeps the held rows from one index up to another, or to the end if that is negative.
func (t *Table) keepRows(from, to int) {
	start := 0
	for _, batch := range t.held {
		rows, end := batch.Rows, batch.Rows
		if to >= 0 {
			end = min(max(to-start, 0), rows)
		}
		cut(batch, min(max(from-start, 0), end), end)
		start += rows
	}
}

func cut(batch *source.Batch, from, to int) {
	batch.Cells, batch.Rows = batch.Cells[:to*batch.Width], to-from
	batch.Cells = slices.Delete(batch.Cells, 0, from*batch.Width)
}

func (t *Table) warn(text string) { t.schema.Warnings = append(t.schema.Warnings, text) }

// Finish emits the last rows, and returns the columns with any doubts about them.
func (t *Table) Finish(ctx context.Context) (source.Schema, error) {
	if err := t.closeBatch(ctx); err != nil {
		return source.Schema{}, err
	}
	if !t.placed {
		if err := t.place(); err != nil {
			return source.Schema{}, err
		}
	}
	if !t.placed {
		return source.Schema{}, ErrEmpty
	}
	rows := t.heldRows()
	if end := t.endOfData(rows); end < len(rows) {
		t.keepRows(0, rows[end].index)
	}
	if err := t.release(ctx, len(t.held)); err != nil {
		return source.Schema{}, err
	}
	t.schema.Columns = source.NameColumns(append(t.header, make([]string, t.width-len(t.header))...))
	t.schema.Layout.Width = len(t.schema.Columns)
	t.ragged.Trace(t.schema.Columns)
	for _, names := range t.renamed {
		for i, name := range names {
			if name != "" {
				t.schema.Columns[i].Trace(catalog.Provenance{Fields: []string{name}})
			}
		}
	}
	return t.schema, nil
}
