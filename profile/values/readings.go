package values

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// maxTypedBytes bounds a cell that may be a typed number or date. A long date with its time and zone takes half of it.
const maxTypedBytes = 128

// Convention is one of the two ways to write a number, or a date.
type Convention uint8

// The conventions.
const (
	Point, Comma         Convention = 0, 1
	MonthFirst, DayFirst Convention = 0, 1
)

// Readings is what a cell may mean, as people type numbers and dates. Only its column can tell.
type Readings struct {
	// Written is the cell in a column of text.
	Written Value
	// Under holds the value under each Convention. It is Null where the cell cannot be read so.
	Under [2]Value
	// Temporal tells a date from a number.
	Temporal bool
	// Plain marks a cell such as 1.234, which is also how machines write a number.
	Plain bool
	// Weak marks a cell that is as likely a code, such as (12) or 1.2.10, unless others stand beside it.
	Weak bool
	// Slashes marks a date such as 1/2/2024.
	Slashes bool
	// Disputed marks a date whose two-digit year may as well lie in another century.
	Disputed bool
	// Mark is set for a sign that a figure is missing. Neither convention then gives a value.
	Mark Mark
	// Unit is the currency or percent sign beside a number, or zero.
	Unit rune
}

// Reader holds the buffers of one goroutine. The zero value is ready.
type Reader struct {
	under    [2]Normalizer
	narrowed []byte
	readings Readings
}

// Read returns the readings of a cell whose normalised value is given, or nil if that value is all it can be.
// They are valid as long as the value is, and until the Reader is used again.
func (r *Reader) Read(cell []byte, value Value) *Readings {
	switch value.Kind {
	case Integer, Number:
		if cell = bytes.TrimSpace(cell); !mayBeThousands(cell) {
			return nil
		}
		r.readings = Readings{Written: value, Plain: true}
		if !bytes.Equal(cell, value.Text) {
			r.readings.Written = Value{Kind: Text, Text: cell}
		}
		r.readings.Under = [2]Value{Point: value, Comma: r.under[Comma].plainThousands(cell)}
		return &r.readings
	case Text:
		if len(value.Text) > maxTypedBytes {
			return nil
		}
		text := r.narrow(value.Text)
		if r.readings = (Readings{Written: value}); r.accountingZero(cell, text) {
			return &r.readings
		}
		if r.readings.Mark = MarkOf(value.Text); r.readings.Mark != NoMark {
			return &r.readings
		}
		if r.readings = (Readings{Written: value}); r.number(text) {
			return &r.readings
		}
		if r.readings = (Readings{Written: value, Temporal: true}); r.date(text) {
			return &r.readings
		}
	default:
	}
	return nil
}

func (r *Reader) found() bool {
	return r.readings.Under[0].Kind != Null || r.readings.Under[1].Kind != Null
}

// narrow replaces typographic spaces, minus signs, apostrophes and full-width forms by those of ASCII.
func (r *Reader) narrow(text []byte) []byte {
	out := r.narrowed[:0]
	for _, c := range string(text) {
		switch {
		case c < utf8.RuneSelf:
		case c == '\u00a0' || c == '\u202f' || c == '\u2009':
			c = ' '
		case c == '\u2212' || c == '\u2013':
			c = '-'
		case c == '\u2019':
			c = '\''
		case c >= '！' && c <= '～':
			c -= '！' - '!'
		}
		out = utf8.AppendRune(out, c)
	}
	r.narrowed = out
	return out
}

// booleanPairs holds true and false as PostgreSQL exports them, as people answer, and as spreadsheets translate them.
const booleanPairs = " t/f yes/no wahr/falsch vrai/faux verdadero/falso verdadeiro/falso vero/falso waar/onwaar " +
	"sant/falskt sand/falsk sann/usann tosi/epätosi prawda/fałsz pravda/nepravda истина/ложь "

// BooleanPair reports whether two canonical texts spell true and false, in that order.
func BooleanPair(yes, no []byte) bool {
	return isWord(yes) && isWord(no) && strings.Contains(booleanPairs, " "+string(yes)+"/"+string(no)+" ")
}

// BooleanWord reports whether a canonical text is one half of a BooleanPair.
func BooleanWord(text []byte) bool { return BooleanOf(text) != "" }

// BooleanOf returns the boolean that a canonical text may spell, or nothing.
func BooleanOf(text []byte) string {
	switch {
	case !isWord(text):
	case strings.Contains(booleanPairs, " "+string(text)+"/"):
		return "true"
	case strings.Contains(booleanPairs, "/"+string(text)+" "):
		return "false"
	}
	return ""
}

func isWord(text []byte) bool { return !bytes.ContainsAny(text, " /") }
