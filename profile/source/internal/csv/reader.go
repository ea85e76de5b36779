package csv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/grid"
)

// minWindow is the least that is read at once, unless the file is smaller.
const minWindow = 16 << 10

// endOfFile is the Ctrl-Z with which DOS programs end a file.
const endOfFile = "\x1a"

// reader reads straight into batches. Only the text after a batch's last row is copied, into the next batch.
type reader struct {
	text          io.Reader
	ended         bool
	batch         *source.Batch // its data is what was read and not yet returned
	window        int           // how much data to parse at once
	parser        parser
	lineBreak     byte // what is counted as the end of a line
	line          int  // the line at which batch starts
	strayLine     int  // the first line with a stray quote
	swallowLine   int  // the first with a quoted cell that seems to hold rows
	lastLine      int  // at which the last batch that was returned starts
	leftOut       source.LeftOut
	commentsBelow bool // some lie below the first row
	maybeSpaced   bool
	padded        bool // spaces after a separator are not part of a cell
}

func newReader(text io.Reader, size int64) *reader {
	window := sniffBytes
	if size > 0 && size < sniffBytes {
		window = int(size) + 1 // the extra byte finds the end
	}
	return &reader{text: withoutNULs{text}, batch: source.NewBatch(0), window: window, lineBreak: '\n', line: 1}
}

// fill reads up to the window, and ends the last line with a line break.
func (r *reader) fill() error {
	data := r.batch.Data
	if r.ended || len(data) >= r.window {
		return nil
	}
	data = slices.Grow(data, r.window-len(data))
	for len(data) < r.window && !r.ended {
		n, err := r.text.Read(data[len(data):r.window])
		data = data[:len(data)+n]
		if r.ended = errors.Is(err, io.EOF); r.ended {
			data = append(bytes.TrimRight(data, endOfFile), '\n')
		} else if err != nil {
			return err
		}
	}
	r.batch.Data = data
	return nil
}

// next returns a batch of 1 to maxRows rows, or io.EOF.
func (r *reader) next(ctx context.Context, maxRows int) (*source.Batch, error) {
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := r.fill(); err != nil {
			return nil, err
		}
		batch := r.batch
		if len(batch.Data) == 0 {
			batch.Release()
			return nil, io.EOF
		}
		r.parser.final = r.ended || len(batch.Data) > MaxRowBytes
		rows := maxRows
		if len(batch.Data) > MaxRowBytes {
			rows = 1 // only the first row's quote is known to stay open
		}
		used := r.parser.parse(batch, rows)
		if r.parser.width > MaxColumns {
			return nil, fmt.Errorf("line %d: the row has more than %d columns", r.lineAt(used), MaxColumns)
		}
		if used == 0 {
			if err := r.widenWindow(); err != nil {
				return nil, err
			}
			continue
		}
		r.advance(used)
		if batch.Rows == 0 {
			batch.Release()
			continue
		}
		if r.padded {
			dropPadding(batch, r.parser.delimiter)
		}
		r.parser.unescape(batch)
		// A window of about maxRows rows leaves little to copy.
		r.window = int(min(max(int64(used)*int64(maxRows)/int64(batch.Rows), minWindow), source.BatchBytes))
		return batch, nil
	}
}

// dropPadding leaves alone the spaces inside quotes.
func dropPadding(batch *source.Batch, delimiter byte) {
	for i, cell := range batch.Cells {
		if cell.Start > 0 && batch.Data[cell.Start-1] == delimiter {
			batch.Cells[i].Start = cell.End - uint32(len(bytes.TrimLeft(batch.Data[cell.Start:cell.End], " ")))
		}
	}
}

// widenWindow makes room for a row that does not end within the data.
func (r *reader) widenWindow() error {
	size := len(r.batch.Data)
	if r.parser.final {
		return fmt.Errorf("line %d: the row is longer than %d MiB", r.line, MaxRowBytes>>20)
	}
	r.window = min(2*size, MaxRowBytes+1)
	return nil
}

// advance notes any warning about the parsed text, and moves the rest to a new batch.
func (r *reader) advance(used int) {
	data := r.batch.Data
	if r.strayLine == 0 && r.parser.stray < used {
		r.strayLine = r.lineAt(r.parser.stray)
	}
	for _, at := range r.parser.dropped {
		r.leftOut.Add(config.Comments, func() int { return r.lineAt(at) })
		r.commentsBelow = true
	}
	next := r.lineAt(used)
	if r.swallowLine == 0 && next-r.line > r.batch.Rows {
		if at := r.parser.swallowsRows(r.batch); at >= 0 {
			r.swallowLine = r.lineAt(at)
		}
	}
	r.lastLine, r.line = r.line, next
	r.batch.Data = data[:used]
	r.batch = source.NewBatch(0)
	if rest := data[used:]; len(rest) > source.BatchBytes {
		// This was read ahead for a long row. It goes back to the input, or every later batch would copy it again.
		r.text, r.ended = io.MultiReader(bytes.NewReader(bytes.Clone(rest)), r.text), false
	} else {
		r.batch.Keep(rest)
	}
}

func (r *reader) lineAt(offset int) int {
	return r.line + bytes.Count(r.batch.Data[:offset], []byte{r.lineBreak})
}

// linesOf finds lines in the last batch that was returned. Rows are mostly asked for in order, so it counts on from the last.
func (r *reader) linesOf(batch *source.Batch) grid.Lines {
	data, first, lineBreak := batch.Data, r.lastLine, []byte{r.lineBreak}
	at, line := uint32(0), first
	return func(offset uint32) int {
		if offset < at {
			at, line = 0, first
		}
		at, line = offset, line+bytes.Count(data[at:offset], lineBreak)
		return line
	}
}

func (r *reader) warnings() []string {
	var warnings []string
	if r.strayLine > 0 {
		warnings = append(warnings, fmt.Sprintf("line %d: a quote is not closed, or not doubled inside its cell; such quotes were read as plain text", r.strayLine))
	}
	if r.swallowLine > 0 {
		warnings = append(warnings, fmt.Sprintf("line %d: a quoted cell holds lines that look like rows; if they are, remove its opening quote", r.swallowLine))
	}
	if r.maybeSpaced {
		warnings = append(warnings, "the file was read as one column, but spaces may separate its cells; set `separator` to settle it")
	}
	return warnings
}
