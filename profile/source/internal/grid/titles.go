package grid

import (
	"bytes"
	"slices"
)

// countTitles returns how many of the rows lie above the table.
func countTitles(rows []line) int {
	rows = rows[:min(len(rows), MaxTitleRows+sampleRows)]
	width := usualWidth(rows)
	if width < 2 {
		return 0
	}
	start := slices.IndexFunc(rows, func(r line) bool { return !isNarrow(r, width) })
	if block := afterPreamble(rows, width); block > start {
		return block
	}
	if start <= 0 || start > MaxTitleRows {
		return 0
	}
	above, first, below := rows[start-1], rows[start], rows[start+1:]
	named := judgeHeader(rows[start:]) != noHeader
	if !named && 2*count(rows[start:], func(r line) bool { return r.filled() > 1 }) <= len(rows[start:]) {
		return 0 // one column, with a stray cell here and there
	}
	filled, _, _ := above.shape()
	switch {
	case filled > 2 && !first.afterGap && namesMore(above, first),
		!named && !first.afterGap && !isProse(above.lead()), // the narrow row is all the header that there is
		named && filled > 1 && !first.afterGap && !isLabel(above.lead()) && namesOverValues(first, below) == 0:
		return firstAfterGap(rows[:start])
	}
	return start
}

// firstAfterGap returns where the last unbroken run of the rows starts.
func firstAfterGap(rows []line) int {
	for i, r := range slices.Backward(rows) {
		if r.afterGap {
			return i
		}
	}
	return 0
}

// usualWidth is the median number of values in the rows that have several. Those after the last gap count alone
// if they are wider, since a short table may have a long preamble.
func usualWidth(rows []line) int {
	median := func(rows []line) int {
		var widths []int
		for _, r := range rows {
			if filled := r.filled(); filled > 1 {
				widths = append(widths, filled)
			}
		}
		if len(widths) == 0 {
			return 1
		}
		slices.Sort(widths)
		return widths[len(widths)/2]
	}
	if last := firstAfterGap(rows); last > 0 && len(rows)-last > 1 {
		return max(median(rows), median(rows[last:]))
	}
	return median(rows)
}

// isNarrow reports whether a row has too few cells to be the header or the first row of a table of some width.
func isNarrow(r line, width int) bool {
	filled, first, last := r.shape()
	if filled == 1 {
		return width > 2 || first != 1 || isProse(r.lead()) // not the one name beside an unnamed index
	}
	return 2*filled <= width && (filled == 2 || 2*(last-first+1) <= width)
}

// afterPreamble finds a header below a gap and below rows that are all narrower, such as pairs of label and value.
func afterPreamble(rows []line, width int) int {
	widest := 0
	for i, r := range rows[:min(len(rows), MaxTitleRows+1)] {
		filled := r.filled()
		if i > 0 && filled > widest && filled >= width {
			apart := r.afterGap && (i+1 == len(rows) || !rows[i+1].afterGap)
			named := apart && judgeHeader(rows[i:]) == clearHeader
			overValues := allNames(r) && namesOverValues(r, rows[i+1:]) > 0
			if named && (i == 1 || overValues || judgeHeader(rows[:i]) != clearHeader) {
				return i
			}
			if overValues && i <= 3 && !namesMore(rows[i-1], r) {
				return i
			}
		}
		if widest = max(widest, filled); widest >= width {
			break
		}
	}
	return 0
}

// namesMore reports whether the upper row of a header in two rows names columns that the lower leaves unnamed.
func namesMore(upper, lower line) bool {
	for i := range upper.cells {
		if len(upper.cell(i)) > 0 && len(lower.cell(i)) == 0 {
			return upper.filled() > 2
		}
	}
	return false
}

// allNames reports whether every value of the row is text.
func allNames(r line) bool {
	for i := range r.cells {
		if len(r.cell(i)) > 0 && kindOf(r.cell(i)) != text {
			return false
		}
	}
	return true
}

func isProse(cell []byte) bool { return kindOf(cell) == text && bytes.Contains(cell, []byte(" ")) }

func isLabel(cell []byte) bool { return bytes.HasSuffix(cell, []byte(":")) || notePattern.Match(cell) }
