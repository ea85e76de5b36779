package grid

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"

	"aurum/config"
)

var (
	totalPattern = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?( general| général)?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|` +
		`totale|totaal|totalt|suma|summa|somme|razem|итого|всего|合計|合计|总计) ?:?$`)
	notePattern = regexp.MustCompile(`(?i)^(\x60{3}|\*|†|©|# \D|// |-- |\(?\d+ (rows?|records?)\b|\(\w\) |\[\d\] |` +
		`(sources?|notes?|footnotes?|quelle|stand|hinweis|fuente|fonte|bron|total \w+|rows|records|count) ?:|` +
		`(report |data |last )?(generated|exported|printed|created|updated|prepared|downloaded|extracted)( (on|by|at|from|with)\b|:| \d)|` +
		`end of (report|file|data|list|export)|copyright |confidential$|page \d+)`)
)

// body is what the first rows of a table show of its data.
type body struct {
	width    int      // the usual number of values in a row
	columns  []census // of the first columns
	words    []int    // the most words in a cell of each
	lonely   bool     // rows with one value are common
	fewest   int      // values in a row
	openRows bool     // gaps between rows are common
}

// leadColumns is how far to the right a note or the label of a total is judged against its column.
const leadColumns = 4

func describe(rows []line, headerWidth int) body {
	rows = rows[:min(len(rows), sampleRows)]
	b := body{width: usualWidth(rows), fewest: math.MaxInt}
	for len(rows) > 1 && b.mayTrail(rows[len(rows)-1].row) {
		rows = rows[:len(rows)-1]
	}
	block := rows // a second table must not blur the first
	if gap := slices.IndexFunc(rows, func(r line) bool { return r.afterGap }); gap > 1 {
		block = rows[:gap]
	}
	for i := range leadColumns {
		words := 0
		for _, r := range rows {
			words = max(words, wordCount(r.cell(i)))
		}
		b.columns, b.words = append(b.columns, countKinds(block, i)), append(b.words, words)
	}
	for _, r := range rows {
		b.fewest = min(b.fewest, r.filled())
	}
	b.lonely = headerWidth == 1 || 10*count(rows, func(r line) bool { return r.filled() == 1 }) > len(rows)
	b.openRows = 3*count(rows, func(r line) bool { return r.afterGap }) > len(rows)+2
	return b
}

func wordCount(cell []byte) int { return bytes.Count(cell, []byte(" ")) + 1 }

// mayTrail reports whether a row could be a note or a total.
func (b body) mayTrail(r row) bool {
	filled, first, _ := r.shape()
	lead := r.cell(first)
	if kindOf(lead) != text {
		return false
	}
	return filled == 1 || 2*filled <= b.width || totalPattern.Match(lead) || (filled < b.width && notePattern.Match(lead))
}

// misfits reports whether a row starts with text where the table has numbers or dates, or with a sentence among words.
func (b body) misfits(r line) bool {
	_, first, _ := r.shape()
	if first >= leadColumns {
		return false
	}
	c, words := b.columns[first], wordCount(r.lead())
	return (c[text] == 0 && (c.typed() && words > 1 || c[number]+c[date] == 0 && r.afterGap)) || words > 2*b.words[first]+1
}

// endOfData returns how many of the last rows of the grid are data: notes and totals follow them.
func (t *Table) endOfData(rows []line) int {
	start := len(rows)
	for start > 0 && len(rows)-start < MaxNoteRows && t.body.mayTrail(rows[start-1].row) {
		start--
	}
	if t.body.lonely {
		start = max(start, len(rows)-1)
	}
	if !t.emitted {
		start = max(start, 1)
	}
	for i := start; i < len(rows); i++ {
		if t.startsNotes(rows, i) {
			return i
		}
	}
	return len(rows)
}

// startsNotes reports whether the row at an index ends the data, given that all rows below it may be notes.
func (t *Table) startsNotes(rows []line, at int) bool {
	r, b := rows[at], t.body
	apart, filled := r.afterGap && !b.openRows, r.filled()
	switch {
	case filled > 1 && totalPattern.Match(r.lead()):
		return t.isTotal(r, rows[:at], apart)
	case b.lonely:
		return apart && notePattern.Match(r.lead())
	case filled >= b.fewest:
		return false
	case notePattern.Match(r.lead()), r.isRule(), b.misfits(r) && (filled == 1 || apart):
		return true
	case apart && filled == 1 && isProse(r.lead()):
		if _, first, _ := r.shape(); first < leadColumns && wordCount(r.lead()) <= b.words[first] && !t.reading.Keeps(config.Notes) {
			t.warn(fmt.Sprintf("the last %d row(s), below an empty one, look like notes; set `keep: [notes]` if they are data", len(rows)-at))
		}
		return true
	}
	return false
}

// isTotal judges a row that is labelled as a total: the label may also be a value, such as a company's name.
func (t *Table) isTotal(r line, above []line, apart bool) bool {
	_, first, _ := r.shape()
	for i := first + 1; i < len(r.cells); i++ {
		if k := kindOf(r.cell(i)); k == text || k == date {
			return false
		}
	}
	if count(above, func(other line) bool { return bytes.Equal(other.cell(first), r.cell(first)) }) > 0 {
		return false
	}
	// Where all rows are at hand, a figure that lies below its column's sum is a firm's, and a sum is found by adding up.
	switch sparse := r.filled() < t.body.fewest; {
	case first < leadColumns && t.body.columns[first].typed(), apart && (t.emitted || sparse || exceeds(r, above)):
		return true
	case t.sieve.totals.watching() && (t.emitted || !sparse || !exceeds(r, above)):
		return false
	case sparse:
		return true
	case t.emitted:
		t.warn("the last row may be a total, and was read as data; put an empty row above it if it is not")
	}
	return false
}
