package values

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The shortcuts here serve the commonest spellings, and give what the general rules give.

const (
	laneBytes = 8
	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
	// gather, as a factor, moves the high bit of each byte into the top byte.
	gather = 0x0002040810204081
	// maxMarkedBytes leaves a clear bit after the last word.
	maxMarkedBytes = 63
)

// within sets the high bit of each byte from low to high. It is right only if all eight are ASCII.
func within(lane uint64, low, high byte) uint64 {
	return (lane + uint64(0x80-low)*lowBits) &^ (lane + uint64(0x7f-high)*lowBits) & highBits
}

// markPlain sets bit i if text[i] is a small letter or a digit. It fails unless all the other bytes are spaces.
func markPlain(text []byte) (letters uint64, ok bool) {
	if len(text) < laneBytes || len(text) > maxMarkedBytes {
		return 0, false
	}
	for next := 0; next < len(text); next += laneBytes {
		at := min(next, len(text)-laneBytes)
		lane := binary.LittleEndian.Uint64(text[at:])
		marks := within(lane, 'a', 'z') | within(lane, '0', '9')
		if (marks|within(lane, ' ', ' '))&^lane != highBits {
			return 0, false
		}
		letters |= marks * gather >> 56 << (at & 63)
	}
	return letters, true
}

// appendMarked appends each run of marked bytes.
func appendMarked(words [][]byte, text []byte, letters uint64) [][]byte {
	for starts, ends := letters&^(letters<<1), letters<<1&^letters; starts != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
		words = append(words, text[bits.TrailingZeros64(starts):bits.TrailingZeros64(ends)])
	}
	return words
}

// foldedPrefix is the length of a start of the text that is ASCII without capitals.
func foldedPrefix(text []byte) (length int) {
	for len(text) >= laneBytes && length < len(text) {
		at := min(length, len(text)-laneBytes)
		if lane := binary.LittleEndian.Uint64(text[at:]); lane&highBits|within(lane, 'A', 'Z') != 0 {
			break
		}
		length = at + laneBytes
	}
	return length
}

// plainNumber reads a short number without sign, exponent, spaces or leading zero, in one pass.
func plainNumber(cell []byte) (Value, bool) {
	if len(cell) == 0 || len(cell) > exactDigits || cell[0]-'1' > 8 {
		return Value{}, false
	}
	var digits int64
	point := 0
	for i, c := range cell {
		switch {
		case isDigit(c):
			digits = digits*10 + int64(c-'0')
		case c == '.' && point == 0:
			point = i
		default:
			return Value{}, false
		}
	}
	if point == 0 {
		return Value{Integer, cell, float64(digits)}, true
	}
	for ; cell[len(cell)-1] == '0'; digits /= 10 {
		cell = cell[:len(cell)-1]
	}
	if len(cell) == point+1 {
		return Value{Integer, cell[:point], float64(digits)}, true
	}
	return Value{Number, cell, float64(digits) / math.Pow10(len(cell)-point-1)}, true
}

// AllDigits reports whether a word has only digits. Such a word is normal as it stands.
func AllDigits(word []byte) bool {
	_, rest := leadingDigits(word)
	return len(rest) == 0
}
