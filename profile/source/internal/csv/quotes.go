package csv

import (
	"bytes"

	"aurum/profile/source"
)

// escape notes a cell whose quotes are doubled, or follow backslashes.
type escape struct {
	cell      int
	backslash bool
}

// opens reports whether the quote at an offset opens its cell: only spaces, or the = of Excel's ="007", precede it.
func opens(data []byte, start, quote int) bool {
	if quote == start+1 && data[start] == '=' {
		return true
	}
	for quote > start && data[quote-1] == ' ' {
		quote--
	}
	return quote == start
}

// quotedCell reads the cell that opens with a quote. It returns the offset of the delimiter or line break after it,
// or the data's length if more data is needed.
func (p *parser) quotedCell(data []byte, start, opening, index int) (cell source.Span, end int) {
	closing, escaped := opening+1, false
	for !p.backslash {
		distance := bytes.IndexByte(data[closing:], p.quote)
		if closing += distance; distance < 0 || closing+1 == len(data) {
			if !p.final {
				return cell, len(data)
			}
			break
		}
		if data[closing+1] == p.quote {
			closing, escaped = closing+2, true
			continue
		}
		if end = p.cellEnd(data, closing); end < 0 {
			break
		}
		if escaped {
			p.escaped = append(p.escaped, escape{cell: index})
		}
		return span(opening+1, closing), end
	}
	return p.irregularCell(data, start, opening, index)
}

// cellEnd returns where the cell ends if only spaces follow a quote, and otherwise -1.
func (p *parser) cellEnd(data []byte, quote int) int {
	for end := quote + 1; end < len(data); end++ {
		if p.endsCell(data[end]) {
			return end
		}
		if data[end] != ' ' {
			return -1
		}
	}
	return len(data)
}

// irregularCell reads a cell whose quotes are not doubled. They may follow backslashes, stand bare inside the cell,
// or be no quoting at all. As plain text, they cannot swallow the next rows.
func (p *parser) irregularCell(data []byte, start, opening, index int) (cell source.Span, end int) {
	closing, escaped := p.closingAfterBackslashes(data, opening)
	if closing == len(data) && !p.final {
		return cell, len(data)
	}
	if closing < len(data) && (escaped || p.backslash) {
		if end = p.cellEnd(data, closing); end >= 0 {
			p.escaped = append(p.escaped, escape{cell: index, backslash: true})
			return span(opening+1, closing), end
		}
	}
	if data[start] != '=' { // quotes are normal in a formula
		p.stray = min(p.stray, opening)
		if closing = p.closingAfterBareQuotes(data, opening); closing == len(data) {
			return cell, len(data)
		} else if closing > 0 {
			return span(opening+1, closing), p.cellEnd(data, closing)
		}
	}
	for end = opening; end < len(data) && !p.endsCell(data[end]); {
		end++
	}
	return span(start, end), end
}

func (p *parser) closingAfterBackslashes(data []byte, opening int) (closing int, escaped bool) {
	for at := opening + 1; at < len(data); at++ {
		switch {
		case data[at] == '\\':
			at++
			escaped = escaped || (at < len(data) && data[at] == p.quote)
		case data[at] != p.quote:
		case at+1 < len(data) && data[at+1] == p.quote:
			at++
		default:
			return at, escaped
		}
	}
	return len(data), escaped
}

// closingAfterBareQuotes finds the end of a cell such as "a "big", red one" within its line, and before another cell opens.
// It returns zero if there is none, and the data's length if more data is needed.
func (p *parser) closingAfterBareQuotes(data []byte, opening int) int {
	inner, unpaired, split := 0, 0, false
	for at := opening + 1; at < len(data); at++ {
		switch c := data[at]; {
		case c == '\n' || c == '\r':
			return unpaired
		case c == p.delimiter:
			split = true
		case c != p.quote:
		case data[at-1] == p.delimiter || (data[at-1] == ' ' && data[at-2] == p.delimiter):
			return unpaired
		default:
			if p.cellEnd(data, at) >= 0 {
				if inner%2 == 0 {
					return at
				}
				if !split {
					unpaired = at
				}
			}
			inner++
		}
	}
	return len(data)
}

func span(start, end int) source.Span { return source.Span{Start: uint32(start), End: uint32(end)} }

// unescape makes the escaped quotes of a parsed batch plain, in place.
func (p *parser) unescape(batch *source.Batch) {
	data := batch.Data
	for _, escaped := range p.escaped {
		if escaped.cell >= len(batch.Cells) { // of a row that was left for the next batch
			return
		}
		cell := &batch.Cells[escaped.cell]
		end := cell.Start
		for at := cell.Start; at < cell.End; at, end = at+1, end+1 {
			if c := data[at]; c == p.quote || (escaped.backslash && c == '\\' && (data[at+1] == p.quote || data[at+1] == c)) {
				at++
			}
			data[end] = data[at]
		}
		clear(data[end:cell.End]) // so that no line break is counted twice
		cell.End = end
		if text := data[cell.Start:end]; bytes.HasPrefix(text, []byte(`="`)) && bytes.IndexByte(text[2:], '"') == len(text)-3 && len(text) > 2 {
			cell.Start, cell.End = cell.Start+2, end-1 // Excel's ="007", quoted once more
		}
	}
}

// swallowsRows returns the offset of a quoted cell whose lines all have a row's number of delimiters, or -1.
// Two stray quotes make such a cell, though the file is well-formed.
func (p *parser) swallowsRows(batch *source.Batch) int {
	delimiter := []byte{p.delimiter}
	for i, cell := range batch.Cells {
		if int(cell.End-cell.Start) < 2*batch.Width {
			continue
		}
		first, rest, broken := bytes.Cut(batch.Data[cell.Start:cell.End], []byte("\n"))
		if !broken || batch.Width < 2 || bytes.Count(first, delimiter) != batch.Width-1-i%batch.Width {
			continue
		}
		lines := bytes.Count(rest, []byte("\n"))
		if lines+batch.Width > 3 && bytes.Count(rest, delimiter) == lines*(batch.Width-1)+i%batch.Width {
			return int(cell.Start)
		}
	}
	return -1
}
