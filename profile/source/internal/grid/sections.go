package grid

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"aurum/profile/source"
)

const (
	// MaxTables is the most tables that one sheet or file is split into. Later ones are read as rows of the last.
	MaxTables = 100
	// open is the end of a section that reaches to the edge of the grid.
	open = math.MaxInt
	// maxSplits is how often a grid is cut, across and down in turn.
	maxSplits = 3
)

// section is where one table lies, with its titles and notes. Its rows are indexes among those of the grid's head.
type section struct {
	from, to, left, right int
	// guessed marks a table that may as well be pairs of label and value above the real one.
	guessed bool
}

var wholeGrid = section{to: open, right: open}

func (s section) isCropped() bool { return s.left > 0 || s.right != open }

// crop gives up a batch for the section's columns of it.
func (s section) crop(batch *source.Batch) *source.Batch {
	if !s.isCropped() {
		return batch
	}
	places := []int{-1}
	if s.left < batch.Width {
		places = make([]int, min(s.right, batch.Width)-s.left)
		for i := range places {
			places[i] = s.left + i
		}
	}
	return batch.Pick(places, nil)
}

// of returns those of the grid's rows that have a value in the section, cut to its columns.
func (s section) of(rows []line) (inside []line) {
	if s == wholeGrid {
		return rows
	}
	start, _ := slices.BinarySearchFunc(rows, s.from, func(r line, index int) int { return r.index - index })
	for _, r := range rows[start:] {
		if r.index >= s.to {
			break
		}
		if r.cells = r.cells[min(s.left, len(r.cells)):min(s.right, len(r.cells))]; !r.blank() {
			r.afterGap = len(inside) > 0 && inside[len(inside)-1].index < r.index-1
			inside = append(inside, r)
		}
	}
	return inside
}

func labelOfTable(place int) string { return strconv.Itoa(place + 1) }

// chooseSection leaves only the wanted table among the held rows, and returns its rows.
func (t *Table) chooseSection(rows []line) ([]line, error) {
	sections := []section{wholeGrid}
	if !t.options.Part && (t.reading.Header == nil || *t.reading.Header) {
		sections = t.split(rows, wholeGrid, maxSplits)
	}
	// The table that a reader of the whole grid would take for its only one goes by the plain name.
	header := rows[0].index
	if t.reading.SkipLines == 0 {
		header = rows[countTitles(rows)].index
	}
	chosen := max(slices.IndexFunc(sections, func(s section) bool { return header < s.to }), 0)
	if t.options.Further == "" {
		for i := range min(len(sections), MaxTables) {
			if i != chosen {
				t.schema.Further = append(t.schema.Further, labelOfTable(i))
			}
		}
	} else {
		for chosen = len(sections) - 1; chosen >= 0 && labelOfTable(chosen) != t.options.Further; {
			chosen--
		}
	}
	if chosen < 0 {
		return nil, errors.New("the file no longer has this table")
	}
	t.section = sections[chosen]
	t.sieve.declared = slices.DeleteFunc(t.sheet.within(t.section.left, t.section.right), func(d Declared) bool { return d.Totals == 0 })
	if len(sections) == 1 {
		return rows, nil
	}
	if t.schema.Layout.Peculiar = "it shares its file with other tables"; t.section.guessed && t.reading.Header == nil {
		t.doubtNames("the rows may be labels and values, and not a table", "`header`")
	}
	start := 0
	t.width = 0
	for i, batch := range t.held {
		end := min(max(t.section.to-start, 0), batch.Rows)
		from := min(max(t.section.from-start, 0), end)
		start += batch.Rows
		cut(batch.Batch, from, end)
		t.held[i].Batch = t.section.crop(batch.Batch)
		t.width = max(t.width, t.held[i].Width)
	}
	return t.heldRows(), nil
}

// split cuts a section into its tables.
func (t *Table) split(all []line, s section, splits int) (tables []section) {
	rows := s.of(all)
	if splits == 0 || len(rows) == 0 {
		return []section{s}
	}
	declared := t.sheet.within(s.left, s.right)
	parts := stacked(rows, s, declared)
	if len(parts) == 1 {
		parts = sideBySide(rows, s, declared)
	}
	if len(parts) == 1 {
		return parts
	}
	for _, part := range parts {
		tables = append(tables, t.split(all, part, splits-1)...)
	}
	return tables
}

// stacked finds the tables that lie below each other.
func stacked(rows []line, whole section, declared []Declared) []section {
	isDeclared := func(r line) bool {
		return slices.ContainsFunc(declared, func(d Declared) bool {
			// A table that starts beside another is no reason to cut that one.
			return d.Top == r.number() && !slices.ContainsFunc(declared, func(other Declared) bool { return other.Top < d.Top && other.Bottom >= d.Top })
		})
	}
	sections, main := []section{whole}, countTitles(rows)
	var current []line // the first rows of the last table
	titles := -1       // where the single values above the next block start
	for start := 0; start < len(rows) && len(sections) < MaxTables; {
		end := start + 1
		for end < len(rows) && !rows[end].afterGap && !isDeclared(rows[end]) {
			end++
		}
		first := start
		for first < end && rows[first].filled() == 1 {
			first++
		}
		if titles < 0 && first > start && (first < end || !notePattern.Match(rows[start].lead())) {
			titles = start
		}
		block := rows[first:end]
		holdsMain := start <= main && main < end
		switch {
		case len(block) == 0:
			start = end
			continue
		case current == nil && (holdsMain || isTable(block)):
			current, sections[0].guessed = block, whole.guessed || !holdsMain && usualWidth(block) == 2
		case current != nil && (holdsMain || isDeclared(block[0]) || startsAnother(block, current, titles >= 0)):
			if titles < 0 {
				titles = start
			}
			next := whole
			next.from, sections[len(sections)-1].to = rows[titles].index, rows[titles].index
			sections, current = append(sections, next), block
		}
		start, titles = end, -1
	}
	if len(sections) == 1 {
		return []section{whole}
	}
	return sections
}

// namesOfBlock returns which of a block's first rows stands over numbers or dates, and over how many columns of them.
func namesOfBlock(block []line) (at, over int) {
	for i, r := range block[:min(len(block)-1, maxFoundHeaderRows)] {
		more, named := namesOver(r, block[i+1:])
		if !named {
			break
		}
		if more > over && r.filled() > 1 {
			at, over = i, more
		}
	}
	return at, over
}

func isTable(block []line) bool {
	_, over := namesOfBlock(block)
	return over > 0 && len(block) > 2 && !isLabel(block[0].lead())
}

// startsAnother reports whether a block below a gap is a table of its own, and not more rows of the current one.
func startsAnother(block, current []line, titled bool) bool {
	at, over := namesOfBlock(block)
	names := block[at]
	current = current[:min(len(current), sampleRows)]
	if len(block) < 2 || isLabel(names.lead()) || labelOf(names.row) == leftmost(block) && kindOf(names.lead()) == text && !titled ||
		slices.ContainsFunc(current[:min(len(current), maxFoundHeaderRows)], func(r line) bool { return sameCells(r, names) }) {
		return false
	}
	if over > 1 || over > 0 && titled {
		return len(current) > 1 // a header may stand apart from its own second row
	}
	if !allNames(names) || len(current) < 2 || resemblesData(names, slices.Concat(current[1:], block[1:min(len(block), sampleRows)])) {
		return false
	}
	_, _, edge := current[0].shape()
	_, _, last := names.shape()
	textBelowFigures := namesOverValues(names, current[1:]) > 0 && namesOverValues(block[1], current[1:]) > 0
	return len(block) > 2 && (over > 0 || textBelowFigures || titled && last > edge)
}

// sideBySide finds the tables that lie beside each other, with an empty column between them.
func sideBySide(rows []line, whole section, declared []Declared) []section {
	body := rows[max(slices.IndexFunc(rows, func(r line) bool { return r.filled() > 1 }), 0):]
	var used []bool
	for _, r := range body {
		used = append(used, make([]bool, max(len(r.cells)-len(used), 0))...)
		for i, cell := range r.cells {
			used[i] = used[i] || cell.End > cell.Start && len(r.cell(i)) > 0
		}
	}
	sections, from := []section{whole}, slices.Index(used, true)
	for column, tries := from+1, 0; column < len(used) && tries < MaxTables; column++ {
		isDeclared := slices.ContainsFunc(declared, func(d Declared) bool {
			return d.Left == whole.left+column && d.Top >= rows[0].number() && d.Top <= rows[len(rows)-1].number()
		})
		if !used[column] || used[column-1] && !isDeclared {
			continue
		}
		tries++
		end := column + 1
		for end < len(used) && used[end] {
			end++
		}
		left, right := section{to: open, left: from, right: column}.of(body), section{to: open, left: column, right: end}.of(body)
		if isDeclared && usualWidth(left) > 1 || standsBeside(left, right) {
			next := whole
			next.left, sections[len(sections)-1].right = whole.left+column, whole.left+column
			sections, from = append(sections, next), column
		}
	}
	return sections
}

// standsBeside tells two tables from one with an empty column in it: each has its own names, and they end on other rows.
func standsBeside(left, right []line) bool {
	single := func(r line) bool { return r.filled() == 1 }
	left, right = slices.DeleteFunc(left, single), slices.DeleteFunc(right, single)
	if len(left) < 3 || len(right) < 3 || left[0].index == right[0].index && left[len(left)-1].index == right[len(right)-1].index {
		return false
	}
	for i := 1; i < min(len(right), 3); i++ {
		if right[i].index != right[i-1].index+1 {
			return false
		}
	}
	at, _ := namesOfBlock(right)
	keyed := !countKinds(right[at+1:], 0).typed() || slices.Contains(left[0].texts(), string(right[at].cell(0)))
	dense := right[len(right)-1].index-right[0].index < len(right)+len(right)/4
	return keyed && dense && isTable(right) && judgeHeader(left) != noHeader
}
