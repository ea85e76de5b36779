package csv

import (
	"bytes"
	"math/bits"

	"aurum/profile/source"
)

// strayWidth is how much wider than the others a single row may be, before later rows are no longer padded to match it.
const strayWidth = 256

// parser finds the cells in a batch's data, and leaves them where they are.
type parser struct {
	dialect
	comments    bool     // the file began with comment lines
	uncommented bool     // no line is a comment
	dropped     []int    // where the comments of the last parse start
	final       bool     // no more data will close a quote
	width       int      // of the widest row so far, unless that stood alone
	before      int      // the width before the last row, if that was far wider
	afterCR     bool     // the byte before the data was a carriage return
	afterGap    bool     // the last row was empty
	escaped     []escape // of the last parse
	stray       int      // where the last parse first met a quote out of place, or the data's length
}

// parse fills a batch with up to maxRows whole rows from the start of its data, and returns the bytes that they use.
// A row that is wider than the earlier ones is a batch by itself. A run of empty rows is one row.
func (p *parser) parse(batch *source.Batch, maxRows int) (used int) {
	data, cells, delimiter, quote := batch.Data, batch.Cells[:0], p.delimiter, p.quote
	p.escaped, p.dropped, p.stray = p.escaped[:0], p.dropped[:0], len(data)
	batch.Rows = 0
	start, rowCell := 0, 0 // where the current cell starts in data, and the current row in cells

blocks:
	for base := 0; base < len(data); base += blockBytes {
		for marks := markBlock(data[base:], delimiter, quote); marks != 0; {
			at := base + bits.TrailingZeros64(marks)
			marks &= marks - 1
			c := data[at]
			if c == delimiter {
				cells = append(cells, source.Span{Start: uint32(start), End: uint32(at)})
				start = at + 1
				continue
			}
			cell := source.Span{Start: uint32(start), End: uint32(at)}
			if c == quote && (at == start || opens(data, start, at)) {
				if cell, at = p.quotedCell(data, start, at, len(cells)); at == len(data) {
					break blocks
				}
				c = data[at]
				if marks &= ^uint64(1) << (at - base); at-base >= blockBytes {
					base = at + 1 - blockBytes
				}
			} else if c != '\n' && c != '\r' {
				continue
			} else if at == used && c == '\n' && p.afterCR {
				start, used, p.afterCR = at+1, at+1, false
				continue
			}
			cells, start = append(cells, cell), at+1
			if c == delimiter {
				continue
			}

			width := len(cells) - rowCell
			gap := blank(data, cells[rowCell:])
			if (gap && p.afterGap) || (!gap && width < p.width && p.isComment(data, cells[rowCell:])) {
				if !gap {
					p.dropped = append(p.dropped, used)
				}
				cells, used, p.afterCR = cells[:rowCell], start, c == '\r'
				p.forget(rowCell)
				continue
			}
			if gap {
				cells, width = cells[:rowCell], 0
				p.forget(rowCell)
			}
			if p.before > 0 && width <= p.before+strayWidth {
				p.width = p.before
			}
			if p.before = 0; width > p.width {
				if batch.Rows > 0 {
					break blocks
				}
				if width > p.width+strayWidth {
					p.before = p.width
				}
				if p.width, maxRows = width, 1; width > MaxColumns {
					return used
				}
			}
			for ; width < p.width; width++ {
				cells = append(cells, source.Span{})
			}
			rowCell, used, p.afterCR, p.afterGap = len(cells), start, c == '\r', gap
			if batch.Rows++; batch.Rows >= maxRows {
				break blocks
			}
		}
		if len(cells)-rowCell > MaxColumns { // before a row of nothing but delimiters fills the memory
			p.width = len(cells) - rowCell
			break
		}
	}
	batch.Cells, batch.Width = cells[:rowCell], p.width
	return used
}

// forget drops what was noted of the cells from an index on.
func (p *parser) forget(cell int) {
	for len(p.escaped) > 0 && p.escaped[len(p.escaped)-1].cell >= cell {
		p.escaped = p.escaped[:len(p.escaped)-1]
	}
}

func (p *parser) endsCell(c byte) bool { return c == p.delimiter || c == '\n' || c == '\r' }

// blank reports whether a row has nothing but spaces in its cells.
func blank(data []byte, row []source.Span) bool {
	for _, cell := range row {
		for _, c := range data[cell.Start:cell.End] {
			if c != ' ' && c != '\t' {
				return false
			}
		}
	}
	return true
}

// isComment reports whether a row that is narrower than the table is a comment line. A number such as # 12 is data.
func (p *parser) isComment(data []byte, row []source.Span) bool {
	start := row[0].Start
	if data[start] != '#' || p.uncommented || start > 0 && data[start-1] == p.quote || isNumbered(data[start:row[0].End]) {
		return false
	}
	return p.comments || len(row) == 1 && data[start+1] == ' '
}

// isNumbered reports whether a cell that starts with # holds only a number after it.
func isNumbered(cell []byte) bool {
	number := bytes.TrimSpace(cell[1:])
	return len(number) > 0 && len(bytes.Trim(number, "0123456789")) == 0
}
