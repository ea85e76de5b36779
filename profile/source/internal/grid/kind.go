package grid

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/values"
)

// kind is what a cell looks like. It is a rough guess, which only tells names from values.
type kind uint8

const (
	missing kind = iota
	number
	date
	text
	kinds
)

// maxValueBytes is the longest cell that may be a number or a date.
const maxValueBytes = 48

var datePattern = regexp.MustCompile(`(?i)^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}-[01]\d|\d{1,2}:\d\d[\d:.]*( ?[ap]m)?|` +
	`(\d{1,2}[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?[-. ]+(\d{1,2},? )?\d{2,4})` +
	`([T ]+\d{1,2}:\d\d[\d:.,]* ?([ap]m|z|utc)? ?([-+][\d:]+)?)?$`)

func kindOf(cell []byte) kind {
	switch {
	case len(cell) > maxValueBytes:
		return text
	case isMissing(cell):
		return missing
	case bytes.ContainsAny(cell, "$€£¥") && string(bytes.Trim(cell, "$€£¥ ")) == "-": // an accountant's zero
		return number
	case !bytes.ContainsAny(cell, "0123456789"):
		return text
	case isNumber(cell):
		return number
	case datePattern.Match(cell):
		return date
	}
	return text
}

func isMissing(cell []byte) bool {
	if len(cell) > len("#VALUE!") {
		return false
	}
	if mark := values.MarkOf(bytes.ToLower(cell)); mark == values.SureMark {
		return true
	}
	switch strings.ToLower(string(cell)) {
	case "", "na", "n/a", "#n/a", "nan", "null", "none", "nil", `\n`, "?", "inf", "-inf", "#value!", "#div/0!", "#ref!":
		return true
	}
	return false
}

func isNumber(cell []byte) bool {
	digits := bytes.TrimRight(bytes.TrimLeft(cell, "'+-−($€£¥ "), ")%$€£¥ \u00a0")
	if len(bytes.Trim(digits, "0123456789.,'’ \u00a0\u202f")) == 0 {
		// Two points make a date, unless they group thousands.
		return bytes.Count(digits, []byte(".")) < 2 || !datePattern.Match(digits)
	}
	_, err := strconv.ParseFloat(string(digits), 64)
	return err == nil
}

func isWhole(cell []byte) bool { return len(cell) > 0 && len(bytes.Trim(cell, "-0123456789")) == 0 }

func isYear(cell []byte) bool {
	year, err := strconv.Atoi(string(cell))
	return err == nil && len(cell) == 4 && year >= 1800 && year <= 2200
}

// census counts the kinds of one column's cells.
type census [kinds]int

func countKinds(rows []line, column int) (c census) {
	for _, r := range rows[:min(len(rows), sampleRows)] {
		c[kindOf(r.cell(column))]++
	}
	return c
}

// usual is the kind of three values in four, or else missing.
func (c census) usual() kind {
	values := c[number] + c[date] + c[text]
	if most := slices.Max(c[number:]); most > 0 && 4*most >= 3*values {
		return number + kind(slices.Index(c[number:], most))
	}
	return missing
}

// typed reports whether the column holds numbers or dates.
func (c census) typed() bool { return c.usual() == number || c.usual() == date }
