package csv

import (
	"bytes"
	"math/bits"

	"aurum/profile/source"
)

// parser finds the cells in a batch's data, and leaves them where they are.
type parser struct {
	delimiter byte
	width     int   // of the widest row so far
	escaped   []int // the cells of the last parse that hold doubled quotes
	stray     int   // where the last parse first met text after a closing quote, or the data's length
}

// parse fills a batch with up to maxRows whole rows from the start of its data, and returns the bytes that they use.
// A row that is wider than the earlier ones is a batch by itself.
func (p *parser) parse(batch *source.Batch, maxRows int) (used int) {
	data, cells, delimiter := batch.Data, batch.Cells[:0], p.delimiter
	p.escaped, p.stray = p.escaped[:0], len(data)
	batch.Rows = 0
	start, rowCell := 0, 0 // where the current cell starts in data, and the current row in cells

blocks:
	for base := 0; base < len(data); base += blockBytes {
		for marks := markBlock(data[base:], delimiter); marks != 0; {
			at := base + bits.TrailingZeros64(marks)
			marks &= marks - 1
			c := data[at]
			if c == delimiter {
				cells = append(cells, source.Span{Start: uint32(start), End: uint32(at)})
				start = at + 1
				continue
			}
			cell := source.Span{Start: uint32(start), End: uint32(at)}
			if c == '"' && (at == start || opensAfterSpaces(data, start, at)) {
				if cell, at = p.quotedCell(data, at, len(cells)); at == len(data) {
					break blocks
				}
				c = data[at]
				if marks &= ^uint64(1) << (at - base); at-base >= blockBytes {
					base = at + 1 - blockBytes
				}
			} else if c != '\n' && c != '\r' {
				continue
			}
			cells, start = append(cells, cell), at+1
			if c == delimiter {
				continue
			}

			width := len(cells) - rowCell
			if blank(data, cells[rowCell:]) {
				cells, used = cells[:rowCell], start
				continue
			}
			if width > p.width {
				if batch.Rows > 0 {
					break blocks
				}
				if p.width, maxRows = width, 1; width > MaxColumns {
					return used
				}
			}
			for ; width < p.width; width++ {
				cells = append(cells, source.Span{})
			}
			rowCell, used = len(cells), start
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

// opensAfterSpaces reports whether only spaces lie between a cell's start and a quote.
func opensAfterSpaces(data []byte, start, quote int) bool {
	for quote > start && data[quote-1] == ' ' {
		quote--
	}
	return quote == start
}

// quotedCell reads the cell that opens with a quote. It returns the offset of the delimiter or line break after it,
// or the data's length if the cell does not end within the data.
func (p *parser) quotedCell(data []byte, opening, index int) (cell source.Span, end int) {
	closing, escaped := opening+1, false
	for {
		distance := bytes.IndexByte(data[closing:], '"')
		if closing += distance; distance < 0 || closing+1 == len(data) {
			return cell, len(data)
		}
		if data[closing+1] != '"' {
			break
		}
		closing, escaped = closing+2, true
	}
	for end = closing + 1; end < len(data) && data[end] == ' '; {
		end++
	}
	if end == len(data) || p.endsCell(data[end]) {
		if escaped {
			p.escaped = append(p.escaped, index)
		}
		return source.Span{Start: uint32(opening + 1), End: uint32(closing)}, end
	}
	// Text follows, so these were no CSV quotes. As plain text, they cannot swallow the next rows.
	p.stray = min(p.stray, opening)
	for end = opening; end < len(data) && !p.endsCell(data[end]); {
		end++
	}
	return source.Span{Start: uint32(opening), End: uint32(end)}, end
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

// unescape makes the doubled quotes of a parsed batch single, in place.
func (p *parser) unescape(batch *source.Batch) {
	for _, index := range p.escaped {
		if index >= len(batch.Cells) { // of a row that was left for the next batch
			return
		}
		cell := &batch.Cells[index]
		end := cell.Start
		for at := cell.Start; at < cell.End; at, end = at+1, end+1 {
			if batch.Data[end] = batch.Data[at]; batch.Data[end] == '"' {
				at++
			}
		}
		cell.End = end
	}
}
