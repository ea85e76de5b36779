package grid

import (
	"bytes"
	"slices"

	"aurum/config"
	"aurum/profile/source"
)

// row is a view of one row of a batch.
type row struct {
	data  []byte
	cells []source.Span
	lines Lines
}

// line is a row that is not empty, with its place among the held rows.
type line struct {
	row
	index    int
	afterGap bool // an empty row lies above it
}

func (b block) row(at int) row {
	return row{b.Data, b.Cells[at*b.Width : (at+1)*b.Width], b.lines}
}

// number is the line of a row that is not empty.
func (r row) number() int {
	_, first, _ := r.shape()
	return r.lines(r.cells[first].Start)
}

func (r row) texts() []string {
	texts := make([]string, len(r.cells))
	for i := range texts {
		texts[i] = string(r.cell(i))
	}
	return texts
}

// kindAbove tells a comment from a title.
func (r row) kindAbove() string {
	if bytes.HasPrefix(r.lead(), []byte("#")) {
		return config.Comments
	}
	return config.Titles
}

// cell returns a cell without the space around it.
func (r row) cell(i int) []byte {
	if i >= len(r.cells) {
		return nil
	}
	return bytes.TrimSpace(r.data[r.cells[i].Start:r.cells[i].End])
}

// name returns a cell without the byte order mark that starts each of several joined files, and the quotes it hid.
func (r row) name(i int) []byte {
	cell, marked := bytes.CutPrefix(r.cell(i), []byte("\uFEFF"))
	if marked {
		return bytes.Trim(cell, `"`)
	}
	return cell
}

func (r row) blank() bool {
	for _, cell := range r.cells {
		for _, c := range r.data[cell.Start:cell.End] {
			if c != ' ' && c != '\t' {
				return false
			}
		}
	}
	return true
}

// shape gives the number of cells with a value, and the places of the first and the last.
func (r row) shape() (filled, first, last int) {
	for i := range r.cells {
		if len(r.cell(i)) > 0 {
			if filled++; filled == 1 {
				first = i
			}
			last = i
		}
	}
	return filled, first, last
}

func (r row) filled() int {
	filled, _, _ := r.shape()
	return filled
}

// lead is the first value of the row.
func (r row) lead() []byte {
	_, first, _ := r.shape()
	return r.cell(first)
}

// repeats reports whether the row is the header again, as in files that were joined or paged.
// One name is not enough: it may well be a value.
func (r row) repeats(header []string) bool {
	for i, name := range header {
		if string(r.name(i)) != name {
			return false
		}
	}
	if len(header) < 2 {
		return false
	}
	filled, _, last := r.shape()
	return filled > 1 && last < len(header)
}

// isRule reports whether the row is a line drawn with dashes, as under the header of a query's output.
func (r row) isRule() bool {
	for i := range r.cells {
		if len(bytes.Trim(r.cell(i), "-=_+:| ")) > 0 {
			return false
		}
	}
	return slices.ContainsFunc(r.cells, func(cell source.Span) bool { return cell.End-cell.Start >= 3 })
}
