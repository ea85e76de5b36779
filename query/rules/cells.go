package rules

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/values"
)

const secondsPerDay = 24 * 60 * 60

func orderable(a, b catalog.Type) bool {
	return a.Numeric() && b.Numeric() || a.Temporal() && b.Temporal()
}

// identity is equal for equal values. Text counts as it is written, but 7.0 is 7.
func identity(cell []byte, kind catalog.Type, seed uint64) uint64 {
	if kind == catalog.Number && bytes.IndexByte(cell, '.') >= 0 && !bytes.ContainsAny(cell, "eE") {
		cell = bytes.TrimSuffix(bytes.TrimRight(cell, "0"), []byte("."))
	}
	return xxh3.HashSeed(cell, seed)
}

// magnitude is a number, or a time in Unix seconds. It is NaN for anything else.
func magnitude(cell []byte, kind catalog.Type) float64 {
	if kind.Numeric() {
		if number, err := strconv.ParseFloat(string(cell), 64); err == nil {
			return number
		}
	} else if at, err := time.Parse(time.DateTime[:min(len(cell), len(time.DateTime))], string(cell[:min(len(cell), len(time.DateTime))])); err == nil && len(cell) > 0 {
		return float64(at.Unix())
	}
	return math.NaN()
}

// compareCells orders two cells exactly, if both have a value. A date equals every time of its day.
func compareCells(a, b []byte, aKind, bKind catalog.Type) (order int, ok bool) {
	if len(a) == 0 || len(b) == 0 {
		return 0, false
	}
	if aKind.Temporal() {
		if aKind != bKind {
			a, b = a[:min(len(a), len(time.DateOnly))], b[:min(len(b), len(time.DateOnly))]
		}
		// Zeros at the end of a time say nothing: midnight may be written as the bare date.
		return bytes.Compare(bytes.TrimRight(a, "0:. "), bytes.TrimRight(b, "0:. ")), true
	}
	x, y := magnitude(a, aKind), magnitude(b, bKind)
	if x == y && aKind == catalog.Integer && bKind == catalog.Integer {
		return values.CompareNumbers(a, b), true // a float drops the last digits of a large one
	}
	return cmp.Compare(x, y), !math.IsNaN(x) && !math.IsNaN(y)
}
