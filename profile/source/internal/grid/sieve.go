package grid

import (
	"fmt"
	"slices"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/source"
)

const (
	// maxDropped bounds the rows that the SQL for another engine leaves out by their numbers.
	maxDropped = 2000
	// maxPageTitles is how many rows above a repeated header may be its page's titles.
	maxPageTitles = 6
)

// sieve is what is known of the rows below the header, as far as they have been released.
type sieve struct {
	keptTitles  int  // rows above the header that are still to come
	underHeader bool // the first row is a line of units or dashes
	afterGap    bool
	seen        int // rows that were not empty
	totals      *totals
	declared    []Declared
	ragged      source.Ragged
	renamed     []string // a row that is read as data, though it seems to name the columns anew
}

// keepData removes the rows that are no data. The notes below the table start at the row notes.
func (t *Table) keepData(batch block, notes int) {
	s, kept, width, data, cells := &t.sieve, 0, batch.Width, batch.Data, batch.Cells
	key, ending := t.header.telltale()
	careful := s.totals.watching() || len(t.header.rows) > 1 || len(s.declared) > 0 || notes < batch.Rows || key >= width-1
	for at := range batch.Rows {
		// Two cells clear most rows: one does not end as a space, a quote or its column's name does, and the next is filled.
		plain := !careful && s.seen > 0 && !s.afterGap
		if plain {
			cell, next := cells[at*width+key], cells[at*width+key+1]
			plain = cell.End > cell.Start && next.End > next.Start && data[cell.End-1] > '"' && data[cell.End-1] != ending
		}
		if plain {
			s.seen++
		} else if !t.isData(batch, at, at >= notes) {
			continue
		}
		t.measure(cells[at*width:(at+1)*width], data)
		if kept != at {
			copy(cells[kept*width:], cells[at*width:(at+1)*width])
		}
		kept++
	}
	cut(batch.Batch, 0, kept)
}

func (t *Table) isData(batch block, at int, trailing bool) bool {
	s, r := &t.sieve, batch.row(at)
	if r.blank() {
		s.afterGap = s.seen > 0
		return false
	}
	if s.keptTitles > 0 {
		s.keptTitles--
		return true
	}
	s.seen++
	kind := t.kindOfRow(batch, at, trailing)
	if kind == "" && s.afterGap {
		t.lookForSecondTable(r)
	} else if kind != config.Titles {
		s.afterGap = false
	}
	if kind == "" || !t.leaveOut(kind, r) {
		return true
	}
	if layout := &t.schema.Layout; len(layout.Dropped) < maxDropped {
		layout.Dropped = append(layout.Dropped, s.seen)
	} else {
		layout.Peculiar = fmt.Sprintf("more than %d of its rows are no data", maxDropped)
	}
	return false
}

// kindOfRow says why a row that is not empty is no data, or is empty.
func (t *Table) kindOfRow(batch block, at int, trailing bool) string {
	s, r := &t.sieve, batch.row(at)
	switch {
	case s.seen == 1 && s.underHeader, t.header.repeatedIn(r):
		return config.Headers
	case slices.ContainsFunc(s.declared, func(d Declared) bool { return r.number() > d.Bottom-d.Totals && r.number() <= d.Bottom }):
		return config.Totals
	case trailing && labelOf(r) >= 0 && r.filled() > 1:
		return config.Totals
	case trailing && r.kindAbove() == config.Comments:
		return config.Comments
	case trailing:
		return config.Notes
	case s.afterGap && t.titlesPage(batch, at):
		return config.Titles
	case s.totals.take(r, s.afterGap):
		return config.Totals
	}
	return ""
}

// titlesPage reports whether a row is a line of text between a gap and a repeat of the header.
func (t *Table) titlesPage(batch block, at int) bool {
	for next := at; next < min(at+maxPageTitles, batch.Rows); next++ {
		if r := batch.row(next); r.filled() > 1 || !allNames(line{row: r}) {
			return next > at && t.header.repeatedIn(r)
		}
	}
	return false
}

// measure notes how wide a row of data is. The cells that pad it lie nowhere in the data.
func (t *Table) measure(cells []source.Span, data []byte) {
	ragged := &t.sieve.ragged
	width, named := len(cells), ragged.Named
	for width > 0 && cells[width-1].End == 0 {
		width--
	}
	r, filled := row{data: data, cells: cells}, width
	for named > 0 && filled > named && len(r.cell(filled-1)) == 0 {
		filled--
	}
	if !t.sheet.inUse && !t.section.isCropped() {
		ragged.Row(width, filled)
	} else if named > 0 && len(r.cell(named)) > 0 { // a remark that stands apart has moved no cell
		ragged.Row(filled, filled)
	}
}

// lookForSecondTable warns of names over columns of numbers or dates, below an empty row and perhaps titles.
func (t *Table) lookForSecondTable(r row) {
	s := &t.sieve
	if s.afterGap = r.filled() == 1; s.afterGap || s.renamed != nil || t.body.openRows || !allNames(line{row: r}) {
		return
	}
	for i, column := range t.body.columns {
		if column[text] == 0 && column.typed() && kindOf(r.cell(i)) == text {
			s.renamed = r.texts()
			t.warn(fmt.Sprintf("line %d: a second table seems to start below an empty row, and was read as more rows of the first; save it by itself", r.number()))
			return
		}
	}
}

// finishSieve notes in the schema whose cells the columns may hold, and what is in doubt.
func (t *Table) finishSieve() {
	s, columns := &t.sieve, t.schema.Columns
	s.ragged.Trace(columns)
	for i, name := range s.renamed {
		if name != "" {
			columns[i].Trace(catalog.Provenance{Fields: []string{name}})
		}
	}
	if line := s.totals.doubted(); line > 0 && !t.reading.Keeps(config.Totals) {
		t.warn(fmt.Sprintf("line %d: the row is labelled as a total but does not add up, and was read as data; set `keep: [totals]` if it is data", line))
	}
}
