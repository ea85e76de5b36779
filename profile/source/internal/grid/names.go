package grid

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// maxFoundHeaderRows is the most rows that are taken for a header unasked.
const maxFoundHeaderRows = 3

// header is the rows that name a table's columns.
type header struct {
	rows    [][]string
	numbers []int // of their lines
	// borrowed holds the columns of an earlier part, for a part without a header.
	borrowed []source.Column
}

func headerOf(rows []line) (h header) {
	for _, r := range rows {
		h.rows, h.numbers = append(h.rows, r.texts()), append(h.numbers, r.number())
	}
	return h
}

func (h header) width() (width int) {
	for _, names := range h.rows {
		width = max(width, len(names))
	}
	return width
}

// named is how many columns there are up to the last name.
func (h header) named() int {
	names := h.names(nil)
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	return max(len(names), len(h.borrowed))
}

// telltale returns a column, and the byte with which it ends in a repeat of the header's first row.
func (h header) telltale() (column int, ending byte) {
	if len(h.rows) == 0 {
		return 0, 0
	}
	for column, name := range h.rows[0] {
		if name != "" {
			return column, name[len(name)-1]
		}
	}
	return 0, 0
}

func (h header) repeatedIn(r row) bool { return slices.ContainsFunc(h.rows, r.repeats) }

func (h header) at(level, column int) string {
	if column >= len(h.rows[level]) {
		return ""
	}
	return h.rows[level][column]
}

// steps gives each column its headings and its own name, from the top. A heading holds for the columns that it is
// merged over or, without merged cells, up to the next heading.
func (h header) steps(merged []Range) [][]string {
	steps, bounds := make([][]string, h.width()), make([]bool, h.width())
	for level, number := range h.numbers {
		spans := slices.DeleteFunc(slices.Clone(merged), func(m Range) bool { return m.Top != number })
		heading, from := "", 0
		for column := range steps {
			hasName := false
			for lower := level + 1; lower < len(h.rows); lower++ {
				hasName = hasName || h.at(lower, column) != ""
			}
			covered := len(spans) == 0 || slices.ContainsFunc(spans, func(m Range) bool { return m.Left == from && column <= m.Right })
			if own := h.at(level, column); own != "" || bounds[column] || !hasName || !covered {
				heading, from, bounds[column] = own, column, true
			}
			if heading != "" && !slices.Contains(steps[column], heading) {
				steps[column] = append(steps[column], heading)
			}
			if !hasName {
				heading = ""
			}
		}
	}
	return steps
}

func (h header) names(merged []Range) (names []string) {
	for _, steps := range h.steps(merged) {
		names = append(names, strings.Join(steps, " "))
	}
	return names
}

// columns names so many columns. A share rule on a heading, or on the name that any one row would give, holds for the column.
func (h header) columns(width int, merged []Range) []source.Column {
	names := h.names(merged)
	for _, column := range h.borrowed {
		if names = append(names, column.Name); column.Unnamed {
			names[len(names)-1] = ""
		}
	}
	columns := source.NameColumns(append(names, make([]string, max(width-len(names), 0))...))
	if len(h.rows) < 2 {
		return columns
	}
	for i, steps := range h.steps(merged) {
		columns[i].Trace(catalog.Provenance{Fields: steps})
	}
	for _, names := range h.rows {
		for i, alone := range source.NameColumns(names) {
			columns[i].Trace(catalog.Provenance{Fields: []string{alone.Name}})
		}
	}
	return columns
}

// flaws counts the columns with values that a header leaves unnamed, or names twice. The first may be an index.
func (h header) flaws(below []line) (flaws int) {
	names, seen, first := h.names(nil), map[string]bool{}, true
	for i, name := range names {
		if c := countKinds(below, i); c[number]+c[date]+c[text] == 0 {
			continue
		}
		if !first && (name == "" || seen[name]) {
			flaws++
		}
		seen[name], first = true, false
	}
	return flaws
}

// findHeader sets the table's header, which may have no row, and returns how many rows lie above it.
func (t *Table) findHeader(rows []line) (titles int, err error) {
	if t.reading.SkipLines == 0 {
		titles = countTitles(rows)
	}
	end := titles + 1
	switch {
	case t.reading.HeaderRows > 0:
		for titles > 0 && !rows[titles].afterGap && end-titles < t.reading.HeaderRows && rows[titles-1].filled() > 1 {
			titles--
		}
		end = min(titles+t.reading.HeaderRows, len(rows))
	case t.reading.Header != nil && !*t.reading.Header:
		end = titles
	case t.reading.Header != nil || t.repeatsEarlier(rows[titles]):
	case t.continuesEarlier(rows[titles:]):
		return 0, nil
	default:
		if titles, end = t.widen(rows, titles); end-titles == 1 && !t.hasHeader(rows[titles:]) {
			end = titles
		}
	}
	for _, r := range rows[titles:end] {
		if i := slices.IndexFunc(r.texts(), func(name string) bool { return len(name) > MaxNameBytes }); i >= 0 {
			return 0, fmt.Errorf("the first row is no header: cell %d is longer than %d bytes; set `header: false`", i+1, MaxNameBytes)
		}
	}
	t.header = headerOf(rows[titles:end])
	return titles, nil
}

func (t *Table) hasHeader(rows []line) bool {
	switch judgeHeader(rows) {
	case noHeader:
		t.warn("the first row looks like data, so the columns are named by position; set `header` to settle it")
		return false
	case doubtfulHeader:
		t.doubtNames("the row that was taken for the header may be data", "`header` or `skip_lines`")
	case clearHeader:
	}
	return true
}

func (t *Table) doubtNames(cause, settings string) {
	t.warn(cause + ", so the names stay at this site; set " + settings + " to settle it")
	t.schema.DoubtfulNames = true
}

// repeatsEarlier reports whether most of a row's values are names of an earlier part.
func (t *Table) repeatsEarlier(r line) bool {
	known := map[string]bool{}
	for _, column := range t.options.Earlier {
		known[strings.ToLower(column.Name)] = !column.Unnamed
	}
	shared := 0
	for i := range r.cells {
		if known[string(bytes.ToLower(r.name(i)))] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= r.filled()
}

// continuesEarlier gives a part without a header the names of the first part, if it is as wide.
func (t *Table) continuesEarlier(rows []line) bool {
	earlier := t.options.Earlier
	if len(earlier) != t.width || namesOverValues(rows[0], rows[1:]) > 0 && judgeHeader(rows) == clearHeader {
		return false
	}
	typed := false
	for i := range earlier {
		typed = typed || countKinds(rows, i).typed()
	}
	if t.header.borrowed = earlier; !typed && !earlier[0].Unnamed {
		t.doubtNames("only the first part seems to have a header, and that may be data", "`header`")
	}
	return true
}

// widen returns the rows of a header that the row at an index belongs to.
func (t *Table) widen(rows []line, at int) (from, to int) {
	from, to = at, at+1
	for to-from < maxFoundHeaderRows && to+1 < len(rows) && !rows[to].afterGap && !isUnits(rows[to:]) {
		next, below, above := rows[to], rows[to+1:], headerOf(rows[from:to])
		over, named := namesOver(next, below)
		if !named || above.repeatedIn(next.row) || hasUnnamedIndex(rows[to-1], rows[to:]) {
			break
		}
		_, lead, last := next.shape()
		mends := headerOf(rows[from:to+1]).flaws(below) < above.flaws(below)
		switch firstColumn := leftmost(below); {
		case mends && (over > 0 || lead > firstColumn):
		case to-from > 1 && last == firstColumn && above.names(nil)[min(last, above.width()-1)] == "": // the name of a data frame's index
		case to-from == 1 && (over > 1 || over == next.filled()) && headerOf(rows[to:to+1]).flaws(below) == 0 && allNames(rows[from]):
			t.doubtNames("the row below the header was taken for more names, but may be data", "`header_rows`")
		default:
			return spanAbove(rows, from, to), to
		}
		to++
	}
	return spanAbove(rows, from, to), to
}

// spanAbove returns where a header starts, if the rows above it are headings that tell its columns apart.
func spanAbove(rows []line, from, to int) int {
	for top := from - 1; top >= 0 && to-top <= maxFoundHeaderRows && to < len(rows) && !rows[top+1].afterGap; top-- {
		filled, first, _ := rows[top].shape()
		if isLabel(rows[top].lead()) || filled == 1 && first <= leftmost(rows[to:]) {
			break
		}
		_, named := namesOver(rows[top], rows[to:])
		namesFirst := named && top == from-1 && first == leftmost(rows[to:]) && first < leftmost(rows[from:to]) && !hasUnnamedIndex(rows[to-1], rows[to:]) && !isProse(rows[top].lead())
		if namesFirst || headerOf(rows[top:to]).flaws(rows[to:]) < headerOf(rows[from:to]).flaws(rows[to:]) {
			from = top
		}
	}
	return from
}

// leftmost is the first column in which the first rows have a value.
func leftmost(rows []line) int {
	_, column, _ := rows[0].shape()
	for _, r := range rows[:min(len(rows), sampleRows)] {
		_, first, _ := r.shape()
		column = min(column, first)
	}
	return column
}

// namesOver counts a row's names over columns of numbers or dates. A year or a date is a name over other figures.
// It fails if the row has a value that is like those below it.
func namesOver(r line, below []line) (over int, named bool) {
	below = below[:min(len(below), sampleRows)]
	for i := range r.cells {
		cell := r.cell(i)
		own := kindOf(cell)
		if own == missing {
			continue
		}
		c := countKinds(below, i)
		switch {
		case own == text && !c.typed():
			continue
		case own == text, own == date && c.usual() == number:
		case !isYear(cell) || c.usual() != number || 2*count(below, func(r line) bool { return isYear(r.cell(i)) }) > c[number]:
			return 0, false
		}
		over++
	}
	return over, true
}
