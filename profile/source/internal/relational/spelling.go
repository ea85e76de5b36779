package relational

import (
	"bytes"
	"encoding/hex"
	"math"
	"strconv"

	"aurum/profile/source"
	"aurum/profile/source/internal/spell"
)

// Spelling says how a server's text for a value becomes the text that every source gives for it.
type Spelling uint8

// The spellings.
const (
	Text         Spelling = iota
	Padded                // text that is filled up with spaces
	Number                // digits as they are
	Float32               // a float in any form, which may have been widened
	Float64               // a float in any form
	Boolean               // t, true or 1, and their opposites
	Date                  // as ISO has it
	Timestamp             // a date, a space and a time
	TimestampUTC          // the same in UTC, with or without a zone
	Bytes                 // raw
	HexBytes              // hexadecimal, with or without \x
)

func (s Spelling) hint() source.Hint {
	switch s {
	case Number, Float32, Float64:
		return source.HintNumber
	case Text, Padded:
		return source.HintText
	case Bytes, HexBytes:
		return source.HintBinary
	default:
		return source.HintNone
	}
}

// spell appends a value that is not empty. One that does not fit its spelling, such as infinity, stays as it is.
func (s Spelling) spell(out, value []byte) []byte {
	switch s {
	case Padded:
		value = bytes.TrimRight(value, " ")
	case Float32:
		return spellFloat(out, value, 32)
	case Float64:
		return spellFloat(out, value, 64)
	case Boolean:
		return strconv.AppendBool(out, value[0] == 't' || value[0] == '1')
	case Date, Timestamp, TimestampUTC:
		// MySQL's zero date stands for no date.
		if bytes.HasPrefix(value, []byte("0000-00-00")) {
			return out
		}
		return spellTimestamp(out, value, s == TimestampUTC)
	case HexBytes:
		if decoded, err := hex.AppendDecode(out, bytes.TrimPrefix(value, []byte(`\x`))); err == nil {
			return decoded
		}
	case Text, Number, Bytes:
	}
	return append(out, value...)
}

func spellFloat(out, value []byte, bits int) []byte {
	number, err := strconv.ParseFloat(string(value), bits)
	if err != nil || math.IsInf(number, 0) {
		return append(out, value...)
	}
	return spell.Float(out, number, bits)
}

func spellTimestamp(out, value []byte, utc bool) []byte {
	const date = len("2006-01-02")
	if len(value) <= date || value[date] != ' ' || bytes.HasSuffix(value, []byte(" BC")) {
		return append(out, value...)
	}
	out = append(append(out, value[:date]...), 'T')
	clock := value[date+1:]
	if !utc {
		return append(out, clock...)
	}
	clock = bytes.TrimSuffix(bytes.TrimSuffix(clock, []byte("+00")), []byte(" UTC"))
	return append(append(out, clock...), 'Z')
}
