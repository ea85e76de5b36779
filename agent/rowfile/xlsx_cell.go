package rowfile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"aurum/profile/catalog"
)

// maxSheetInteger is the largest integer of the 15 digits that Excel keeps.
const maxSheetInteger = 999_999_999_999_999

var (
	// dayZero is what Excel counts days from. It takes 1900 for a leap year, so the count holds from firstDay.
	dayZero  = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	firstDay = time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC)
	// escapeLike is text that a reader would take for an escaped character.
	escapeLike = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}_`)
)

// The types of a cell. None holds a formula.
const (
	textCell    = "inlineStr"
	numberCell  = "n"
	booleanCell = "b"
)

type sheetCell struct {
	kind  string
	style style
	value string
}

// cellOf types a value only if Excel would keep all of it. Text is a date only in a column of dates.
func cellOf(value any, columnType string) sheetCell {
	switch value := value.(type) {
	case bool:
		if value {
			return sheetCell{booleanCell, generalStyle, "1"}
		}
		return sheetCell{booleanCell, generalStyle, "0"}
	case int64:
		if -maxSheetInteger <= value && value <= maxSheetInteger {
			return sheetCell{numberCell, integerStyle, strconv.FormatInt(value, 10)}
		}
	case float64:
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			return sheetCell{numberCell, generalStyle, Spell(value, "")}
		}
	case string:
		if cell, ok := timeCell(value, declaredKinds[catalog.Type(columnType)]); ok {
			return cell
		}
		if !utf8.ValidString(value) {
			return cellOf([]byte(value), "")
		}
	}
	return sheetCell{textCell, textStyle, Spell(value, "")}
}

func timeCell(value string, kind kinds) (sheetCell, bool) {
	if kind != date && kind != timestamp {
		return sheetCell{}, false
	}
	at, err := parseTime(value, kind)
	if err != nil || at.Before(firstDay) || at.Nanosecond()%int(time.Millisecond) != 0 {
		return sheetCell{}, false
	}
	days := float64(at.UnixMilli()-dayZero.UnixMilli()) / (secondsPerDay * 1000)
	cell := sheetCell{numberCell, timestampStyle, strconv.FormatFloat(days, 'f', -1, 64)}
	if kind == date {
		cell.style = dateStyle
	}
	return cell, true
}

// tooLong counts as Excel does, in UTF-16.
func tooLong(text string) bool {
	if len(text) <= excelize.TotalCellChars {
		return false
	}
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units > excelize.TotalCellChars
}

// appendTo ends an element <c whose reference is written.
func (c sheetCell) appendTo(b []byte) []byte {
	b = strconv.AppendInt(append(b, ` s="`...), int64(c.style), 10)
	b = append(append(b, `" t="`...), c.kind...)
	if c.kind != textCell {
		return append(append(append(b, `"><v>`...), c.value...), "</v></c>"...)
	}
	b = append(b, `"><is><t xml:space="preserve">`...)
	for at, r := range c.value {
		switch {
		case r == '<':
			b = append(b, "&lt;"...)
		case r == '>':
			b = append(b, "&gt;"...)
		case r == '&':
			b = append(b, "&amp;"...)
		case r == '\r':
			b = append(b, "&#13;"...)
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF, r == '_' && escapeLike.MatchString(c.value[at:]):
			b = fmt.Appendf(b, "_x%04X_", r) // XML cannot hold these
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, "</t></is></c>"...)
}
