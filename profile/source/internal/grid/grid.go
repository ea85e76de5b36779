// Package grid finds the tables in rows of cells, as a text file or a sheet has them: each one's header, and the titles,
// notes, totals, empty rows and repeated headers that are not its data.
package grid

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
)

// Limits on what is taken for a header, a title or a note.
const (
	MaxNameBytes = 4 << 10 // a row with a longer cell is no header
	MaxTitleRows = 100
	MaxNoteRows  = 100
)

// Further tables, and the first total, are looked for in a grid's head, which has these bounds.
const (
	HeadRows  = 20_000
	HeadBytes = 8 << 20
	// sampleRows is how many rows show what a column holds.
	sampleRows = 60
)

// ErrEmpty is returned by Finish if no cell has a value.
var ErrEmpty = errors.New("the file is empty: it has no header row")

// Lines gives the line of the text that lies at an offset of a batch's data.
type Lines func(offset uint32) int

// block is a batch with its lines.
type block struct {
	*source.Batch
	lines Lines
}

// Table takes every row of a grid in order, the empty ones too, and emits those that are data.
// Rows are never copied: it holds a few batches back, and cuts rows out of them.
type Table struct {
	reading config.Reading
	options files.ScanOptions
	emit    source.Emit
	sheet   sheet
	skip    int     // rows still to skip
	held    []block // the start of the grid until it is placed, and then its end
	placed  bool
	emitted bool
	section section
	width   int
	header  header
	body    body
	sieve   sieve
	schema  source.Schema
}

// New returns a table that follows the source's settings.
func New(reading config.Reading, options files.ScanOptions, emit source.Emit) *Table {
	return &Table{reading: reading, options: options, emit: emit, skip: reading.SkipLines, section: wholeGrid}
}

// Skipped says that the caller has itself left out the lines that skip_lines names.
func (t *Table) Skipped() { t.skip = 0 }

// Add takes over a batch of rows, which has no list items and is no narrower than the earlier ones.
func (t *Table) Add(ctx context.Context, batch *source.Batch, lines Lines) error {
	if t.section.to != open {
		batch.Release()
		return ctx.Err()
	}
	batch = t.section.crop(batch)
	t.width = max(t.width, batch.Width)
	if skipped := min(t.skip, batch.Rows); skipped > 0 {
		t.skip -= skipped
		cut(batch, skipped, batch.Rows)
	}
	t.held = append(t.held, block{batch, lines})
	if !t.placed {
		rows, size := 0, 0
		for _, held := range t.held {
			rows, size = rows+held.Rows, size+len(held.Data)+len(held.Cells)
		}
		if rows < HeadRows && size < HeadBytes {
			return ctx.Err()
		}
		if err := t.place(); err != nil || !t.placed || t.section.to != open {
			return err
		}
	}
	return t.release(ctx, t.settled(), math.MaxInt)
}

// settled is how many of the held batches lie above any row that may turn out to be a note or a total.
func (t *Table) settled() int {
	doubtful, size := 0, 0
	for i, batch := range slices.Backward(t.held) {
		for at := batch.Rows - 1; at >= 0; at-- {
			r := batch.row(at)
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
		if size += len(batch.Data) + len(batch.Cells); size > HeadBytes {
			return i + 1
		}
	}
	return 0
}

// release emits the data in the first count of the held batches. The notes below the table start at the row notes.
func (t *Table) release(ctx context.Context, count, notes int) error {
	for _, batch := range t.held[:count] {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows := batch.Rows
		t.keepData(batch, notes)
		if notes -= rows; batch.Rows == 0 {
			batch.Release()
			continue
		}
		t.emitted = true
		if err := t.emit(batch.Batch); err != nil {
			return err
		}
	}
	t.held = slices.Delete(t.held, 0, count)
	return ctx.Err()
}

// place finds the table and its header, and drops the header with what is above it. It does nothing while every row is empty.
func (t *Table) place() error {
	rows := t.heldRows()
	if len(rows) == 0 {
		for _, batch := range t.held {
			batch.Release()
		}
		t.held = t.held[:0]
		return nil
	}
	t.placed = true
	rows, err := t.chooseSection(rows)
	if err != nil {
		return err
	}
	titles, err := t.findHeader(rows)
	if err != nil {
		return err
	}
	end := titles + len(t.header.rows)
	data := rows[end:]
	t.schema.Layout.Header, t.schema.Layout.Skip = end > titles, recordsAbove(rows[:max(end, titles+1)])
	t.sieve.underHeader = end > titles && len(data) > 0 && (data[0].isRule() || isUnits(data))
	if t.sieve.underHeader {
		data = data[1:]
	}
	t.body, t.sieve.totals, t.sieve.ragged.Named = describe(data, t.header.width()), newTotals(data), t.header.named()
	for _, title := range rows[:titles] {
		if t.leaveOut(title.kindAbove(), title.row) {
			clear(title.cells)
		} else {
			t.sieve.keptTitles, t.schema.Layout.Peculiar = t.sieve.keptTitles+1, "rows above its header are kept as data"
		}
	}
	for _, names := range rows[titles:end] {
		clear(names.cells)
	}
	return nil
}

// recordsAbove counts the lines above the last of some rows, but for those that start within a cell.
func recordsAbove(rows []line) int {
	count := rows[len(rows)-1].number() - 1
	for _, r := range rows[:len(rows)-1] {
		for _, cell := range r.cells {
			count -= bytes.Count(r.data[cell.Start:cell.End], []byte("\n"))
		}
	}
	return count
}

// leaveOut counts a row as left out, unless the settings keep its kind.
func (t *Table) leaveOut(kind string, r row) bool {
	if t.reading.Keeps(kind) {
		return false
	}
	t.schema.LeftOut.Add(kind, r.number)
	return true
}

// heldRows lists the held rows that are not empty.
func (t *Table) heldRows() []line {
	total := 0
	for _, batch := range t.held {
		total += batch.Rows
	}
	lines, index, gap := make([]line, 0, total), 0, false
	for _, batch := range t.held {
		for at := range batch.Rows {
			r := batch.row(at)
			blank := r.blank()
			if !blank {
				lines = append(lines, line{row: r, index: index, afterGap: gap})
			}
			index, gap = index+1, blank
		}
	}
	return lines
}

func cut(batch *source.Batch, from, to int) {
	batch.Cells, batch.Rows = batch.Cells[:to*batch.Width], to-from
	batch.Cells = slices.Delete(batch.Cells, 0, from*batch.Width)
}

func (t *Table) warn(text string) {
	if !slices.Contains(t.schema.Warnings, text) {
		t.schema.Warnings = append(t.schema.Warnings, text)
	}
}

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
	rows, notes := t.heldRows(), math.MaxInt
	if end := t.endOfData(rows); end < len(rows) {
		notes = rows[end].index
	}
	t.sieve.totals.lookAbove(rows, !t.emitted)
	if err := t.release(ctx, len(t.held), notes); err != nil {
		return source.Schema{}, err
	}
	t.schema.Columns = t.header.columns(t.width, t.sheet.spans(t.section.left))
	t.schema.Layout.Width = len(t.schema.Columns)
	t.finishSieve()
	return t.schema, nil
}
