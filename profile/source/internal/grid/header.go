package grid

import (
	"bytes"
	"regexp"
	"slices"
)

type verdict uint8

const (
	noHeader verdict = iota
	doubtfulHeader
	clearHeader
)

// valuePattern matches text that is hardly ever a name: an e-mail address, a URL, a UUID or an IP address.
var valuePattern = regexp.MustCompile(`^([^@\s]+@[^@\s]+\.\w+|https?://\S+|[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|\d+(\.\d+){3})$`)

// judgeHeader decides whether the first of the rows names the columns.
func judgeHeader(rows []line) verdict {
	first, below := rows[0], slices.Clone(rows[1:min(len(rows), sampleRows)])
	below = slices.DeleteFunc(below, func(r line) bool { return sameCells(r, first) && first.filled() > 1 })
	var values []int // the columns in which the first row has a number or a date
	for i := range first.cells {
		if len(first.cell(i)) > MaxNameBytes {
			return noHeader
		}
		if k := kindOf(first.cell(i)); k == number || k == date {
			values = append(values, i)
		}
	}
	if len(values) > 0 {
		return judgeWithValues(first, below, values)
	}
	if resemblesData(first, below) && namesOverValues(first, below) == 0 && !hasUnnamedIndex(first, below) {
		return doubtfulHeader
	}
	return clearHeader
}

// judgeWithValues weighs a first row that has numbers or dates. They are names if they are unlike the values below.
func judgeWithValues(first line, below []line, values []int) verdict {
	unlike, years, wholeBelow := 0, 0, false
	for _, i := range values {
		c, own := countKinds(below, i), kindOf(first.cell(i))
		yearsBelow := count(below, func(r line) bool { return isYear(r.cell(i)) })
		switch {
		case isYear(first.cell(i)) && 2*yearsBelow <= c[number]:
			years++
			wholeBelow = wholeBelow || slices.ContainsFunc(below, func(r line) bool { return isWhole(r.cell(i)) })
		case c[own] == 0 && c.usual() != missing && (own == date || len(below) > 2):
			unlike++
		}
	}
	names, series, allUnlike := namesOverValues(first, below), isSeries(first, values), unlike+years == len(values)
	if series && len(below) > 0 && isSeries(below[0], values) && !allUnlike {
		series = false
	}
	switch {
	case hasUnnamedIndex(first, below),
		names > 0 && (allUnlike || series),
		years == len(values) && !wholeBelow && len(below) > 2,
		allUnlike && len(values) > 1 && (series || years == 0):
		return clearHeader
	case names > 0, allUnlike, series && len(values) > 2 && (first.cell(values[0])[0] == '0' || values[0] > 0):
		return doubtfulHeader
	}
	return noHeader
}

// namesOverValues counts the cells of text that stand over a column of numbers or dates.
func namesOverValues(first line, below []line) int {
	names := 0
	for i := range first.cells {
		if kindOf(first.cell(i)) == text && countKinds(below, i).typed() {
			names++
		}
	}
	return names
}

// isSeries reports whether the numbers go up or down in equal steps, or are years in order.
func isSeries(r line, columns []int) bool {
	var steps []float64
	var reader figureReader
	last, years := 0.0, true
	for n, i := range columns {
		figure, ok := reader.read(r.cell(i))
		value := figure[0]
		if !ok {
			return false
		}
		if n > 0 {
			steps = append(steps, value-last)
		}
		last, years = value, years && isYear(r.cell(i))
	}
	if len(steps) == 0 {
		return false
	}
	low, high := slices.Min(steps), slices.Max(steps)
	return low*high > 0 && (years || (low == high && (len(steps) > 1 || low == 1)))
}

// hasUnnamedIndex finds the row numbers that data frames save under an empty name.
func hasUnnamedIndex(first line, below []line) bool {
	if len(first.cell(0)) > 0 || len(below) < 2 {
		return false
	}
	start := string(below[0].cell(0)) + " " + string(below[1].cell(0))
	return start == "0 1" || start == "1 2"
}

// resemblesData reports whether a row of text holds what names do not, or much that comes again in its columns.
func resemblesData(first line, below []line) bool {
	again := 0
	for i := range first.cells {
		cell := first.cell(i)
		if bytes.ContainsAny(cell, "@:-.") && valuePattern.Match(cell) {
			return true
		}
		if len(cell) > 0 && slices.ContainsFunc(below, func(r line) bool { return bytes.Equal(r.cell(i), cell) && !sameCells(r, first) }) {
			again++
		}
	}
	return again > 0 && 3*again >= first.filled()
}

// unitPattern matches a unit in brackets, or one that is hardly ever a value.
var unitPattern = regexp.MustCompile(`^(\(.{1,20}\)|\[.{1,20}\]|[%$€£]|°[CF]?|EUR|USD|GBP|CHF|[kmµ]?g|[kcm]?m[²³23]?|m?s|m/s|km/h|k?Wh?|h?Pa|pcs)$`)

// isUnits reports whether the first of the rows only gives the units of the columns of numbers below it.
func isUnits(rows []line) bool {
	first, units := rows[0], 0
	for i := range first.cells {
		cell := first.cell(i)
		// A dash stands for no unit, if the row names no record.
		if string(cell) == "-" && len(first.cell(0)) == 0 && countKinds(rows[1:], i).typed() {
			units++
		} else if kindOf(cell) != missing {
			if !unitPattern.Match(cell) || !countKinds(rows[1:], i).typed() {
				return false
			}
			units++
		}
	}
	return units > 0
}

func sameCells(a, b line) bool {
	for i := range max(len(a.cells), len(b.cells)) {
		if !bytes.Equal(a.name(i), b.name(i)) {
			return false
		}
	}
	return true
}

func count(rows []line, matches func(line) bool) int {
	n := 0
	for _, r := range rows {
		if matches(r) {
			n++
		}
	}
	return n
}
