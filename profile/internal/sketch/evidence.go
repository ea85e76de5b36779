package sketch

import (
	"bytes"
	"strconv"

	"aurum/profile/values"
)

// outcomes is a set of the ways in which a column may be read in the end.
type outcomes uint8

const (
	asWritten   outcomes = 1 << iota
	underFirst           // a decimal point, or the month first
	underSecond          // a decimal comma, or the day first

	underEither = underFirst | underSecond
	anyOutcome  = asWritten | underEither
)

// evidence is what a column's cells say of how to read it. It comes out the same in whatever order they are noted.
type evidence struct {
	// open holds the outcomes that no cell has ruled out. asWritten always stays.
	open           outcomes
	numbers, dates bool
	firm           bool // some cell is more likely a number or a date than a code
	typed          bool // some cell is not as machines write it
	differs        bool // some cell has two different readings
	slashes        bool
	disputed       bool // some year may lie in another century
	worded         bool // some text is more than digits
	wide           bool // some integer is beyond 64 bits
	measured       bool // some number is too long to be a short code
	bare           bool // some number has no unit
	unit           rune
}

func (e *evidence) noteNumber() { e.numbers, e.firm, e.bare = true, true, true }

// noteDigits notes what keeps a cell from being an integer of 64 bits.
func (e *evidence) noteDigits(value values.Value) {
	const safeDigits, codeDigits = 18, 2
	e.measured = e.measured || len(value.Text) > codeDigits
	if value.Kind == values.Text && !e.worded {
		e.worded = !values.AllDigits(value.Text)
	} else if value.Kind == values.Integer && len(value.Text) > safeDigits && !e.wide {
		_, err := strconv.ParseInt(string(value.Text), 10, 64)
		e.wide = err != nil
	}
}

// notePlain notes a cell that has one reading.
func (e *evidence) notePlain(cell []byte, kind values.Kind) {
	switch kind {
	case values.Integer, values.Number:
		e.noteNumber()
		if e.open&underSecond != 0 && bytes.IndexByte(cell, '.') >= 0 {
			e.open &^= underSecond
		}
	case values.Date, values.Timestamp:
		e.dates, e.firm = true, true
	case values.Infinite:
	default:
		e.open = asWritten
	}
}

func (e *evidence) noteReadings(r *values.Readings) {
	for convention, value := range r.Under {
		if value.Kind == values.Null {
			e.open &^= underFirst << convention
		}
	}
	e.numbers, e.dates = e.numbers || !r.Temporal, e.dates || r.Temporal
	e.firm, e.typed, e.slashes = e.firm || !r.Weak, e.typed || !r.Plain, e.slashes || r.Slashes
	e.disputed = e.disputed || r.Disputed
	e.differs = e.differs || !bytes.Equal(r.Under[0].Text, r.Under[1].Text)
	switch {
	case r.Unit == 0:
		e.bare = true
	case e.unit == 0:
		e.unit = r.Unit
	case e.unit != r.Unit:
		e.open = asWritten
	}
}

// conventions returns those under which every cell is a number, or every cell a date.
func (e *evidence) conventions() outcomes {
	if !e.firm || e.numbers == e.dates || e.unit == '%' && e.bare {
		return 0
	}
	return e.open & underEither
}
