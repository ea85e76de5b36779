package source

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// exactIntegers is the size under which a float64 holds every integer.
	exactIntegers = 1 << 53
	// A number moves by less than these when it is rounded to a float32, or written in the fewest digits.
	relativeSlack, absoluteSlack = 1e-6, 1e-30
)

// Bound is one side of a range.
type Bound[T any] struct {
	Op    Op
	Value T
}

// around returns the bounds that keep all that op would for any value from low to high.
func around[T any](op Op, low, high T) []Bound[T] {
	switch op {
	case Equal:
		return []Bound[T]{{AtLeast, low}, {AtMost, high}}
	case Greater, AtLeast:
		return []Bound[T]{{AtLeast, low}}
	case Less, AtMost:
		return []Bound[T]{{AtMost, high}}
	}
	return nil
}

// Valid reports whether the comparison is one of the five, and so safe to write into a statement.
func (op Op) Valid() bool {
	return op == Equal || op == Less || op == AtMost || op == Greater || op == AtLeast
}

// Integer returns the filter's value if it is whole, and compares alike as an integer and as a float.
func (f Filter) Integer() (int64, bool) {
	number, ok := f.number()
	if !ok || number != math.Trunc(number) || math.Abs(number) >= exactIntegers {
		return 0, false
	}
	return int64(number), true
}

func (f Filter) number() (float64, bool) {
	switch value := f.Value.(type) {
	case int64:
		return float64(value), f.Op.Valid()
	case float64:
		return value, f.Op.Valid() && math.Abs(value) < math.MaxFloat64/2 // false of NaN too
	}
	return 0, false
}

// Numbers returns bounds that lose no number to rounding, or none if the filter is not on numbers.
func (f Filter) Numbers() []Bound[float64] {
	number, ok := f.number()
	if !ok {
		return nil
	}
	slack := math.Abs(number)*relativeSlack + absoluteSlack
	return around(f.Op, number-slack, number+slack)
}

// Days returns bounds at whole days in UTC, which hold however a time of day is spelt, or none if the filter is not on dates.
func (f Filter) Days() []Bound[time.Time] {
	text, _ := f.Value.(string)
	day, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	next := day.AddDate(0, 0, 1)
	if !f.Temporal || err != nil || day.Year() < 1 || next.Year() > 9999 {
		return nil
	}
	bounds := around(f.Op, day, next)
	for i := range bounds {
		if bounds[i].Op == AtMost {
			bounds[i].Op = Less
		}
	}
	return bounds
}

// Text returns the filter's value if it is text that a database can hold, and that no repair of bad bytes can give.
func (f Filter) Text() (string, bool) {
	text, ok := f.Value.(string)
	return text, ok && !f.Temporal && f.Op.Valid() && utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\uFFFD")
}
