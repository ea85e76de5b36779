package xlsx

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"aurum/profile/source/internal/spell"
)

const (
	excelDigits  = 15
	millisPerDay = 24 * 60 * 60 * 1000
	// maxDays lies beyond the year 9999, and keeps milliseconds far from overflow.
	maxDays = 3_000_000
	// A time of day with fewer days than this is a sum of hours that wrapped around, not a moment in 1900.
	maxWrappedDays = 366
	// falseLeapDay is 29 February 1900, which only Excel's calendar has.
	falseLeapDay = 60
)

// appendNumber spells a stored number as what its style says that it is.
func (s style) appendNumber(out, stored []byte, from1904 bool) []byte {
	if s.kind == plainNumber && isWhole(stored) {
		return append(out, stored...) // other writers than Excel store ids of more than 15 digits
	}
	number, err := strconv.ParseFloat(string(stored), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return append(out, stored...)
	}
	switch {
	case s.kind == paddedNumber:
		digits := stored
		if !isWhole(stored) {
			digits = appendRounded(nil, number)
		}
		if isWhole(digits) {
			return appendPadded(out, digits, s.mask)
		}
	case s.kind != plainNumber && math.Abs(number) < maxDays:
		if spelled, ok := s.appendDateTime(out, s.millis(number, stored), from1904); ok {
			return spelled
		}
	}
	if isWhole(bytes.TrimPrefix(stored, []byte("-"))) {
		return append(out, stored...)
	}
	return appendRounded(out, number)
}

func isWhole(text []byte) bool {
	for _, char := range text {
		if char < '0' || char > '9' {
			return false
		}
	}
	return len(text) > 0
}

// appendRounded drops the binary noise beyond Excel's precision: 0.30000000000000004 is 0.3.
func appendRounded(out []byte, number float64) []byte {
	var scratch [32]byte
	if rounded, err := strconv.ParseFloat(string(strconv.AppendFloat(scratch[:0], number, 'e', excelDigits-1, 64)), 64); err == nil {
		number = rounded
	}
	return spell.Float(out, number, 64)
}

// appendPadded fills a mask from the right. Its first place takes the digits that are left over.
func appendPadded(out, digits []byte, mask string) []byte {
	places := strings.Count(mask, digitPlace)
	for _, char := range []byte(mask) {
		if char != digitPlace[0] {
			out = append(out, char)
			continue
		}
		if places--; len(digits) <= places {
			out = append(out, '0')
			continue
		}
		taken := len(digits) - places
		out, digits = append(out, digits[:taken]...), digits[taken:]
	}
	return out
}

// millis converts days. A number stored with too few digits to tell it from a whole second is that second.
func (s style) millis(days float64, stored []byte) int64 {
	exact := days * millisPerDay
	if _, decimals, _ := bytes.Cut(stored, []byte(".")); !s.fractions && isWhole(decimals) {
		if second := math.Round(exact/1000) * 1000; math.Abs(exact-second) <= millisPerDay*math.Pow10(-len(decimals)) {
			return int64(second)
		}
	}
	return int64(math.Round(exact))
}

// appendDateTime fails for a number that is beyond the calendar.
func (s style) appendDateTime(out []byte, millis int64, from1904 bool) ([]byte, bool) {
	days := int64(math.Floor(float64(millis) / millisPerDay))
	if s.kind == elapsedTime || s.kind == timeOfDay && days < maxWrappedDays || days == 0 && !from1904 {
		return appendClock(out, millis), true
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case from1904:
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case 0 < days && days < falseLeapDay:
		epoch = epoch.AddDate(0, 0, 1)
	}
	switch date := epoch.AddDate(0, 0, int(days)); {
	case date.Year() < 1 || date.Year() > 9999:
		return nil, false
	case days == falseLeapDay && !from1904:
		out = append(out, "1900-02-29"...)
	default:
		out = date.AppendFormat(out, time.DateOnly)
	}
	if clock := millis - days*millisPerDay; clock > 0 {
		out = appendClock(append(out, ' '), clock)
	}
	return out, true
}

func appendClock(out []byte, millis int64) []byte {
	return spell.Duration(out, millis, time.Millisecond)
}
