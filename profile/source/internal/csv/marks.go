package csv

import "encoding/binary"

const (
	blockBytes = 64
	lowBits    = 0x0101010101010101
	highBits   = 0x8080808080808080
	// gather, as a factor, moves the high bit of each byte of a word into the top byte.
	gather = 0x0002040810204081
)

// markBlock sets bit i if data[i] is the delimiter, a quote or a line break, for the first 64 bytes.
// It may mark a few other bytes too. With one mask for many cells, the parser's branches are predictable.
func markBlock(data []byte, delimiter, quote byte) uint64 {
	if len(data) < blockBytes {
		var padded [blockBytes]byte
		copy(padded[:], data)
		return markBlock(padded[:], delimiter, quote) & (1<<len(data) - 1)
	}
	block, delimiters, quotes := (*[blockBytes]byte)(data), uint64(delimiter)*lowBits, uint64(quote)*lowBits
	return markWord(block[0:], delimiters, quotes) | markWord(block[8:], delimiters, quotes)<<8 |
		markWord(block[16:], delimiters, quotes)<<16 | markWord(block[24:], delimiters, quotes)<<24 |
		markWord(block[32:], delimiters, quotes)<<32 | markWord(block[40:], delimiters, quotes)<<40 |
		markWord(block[48:], delimiters, quotes)<<48 | markWord(block[56:], delimiters, quotes)<<56
}

// markWord marks eight bytes at once: subtracting from an ASCII byte sets its high bit only if it was smaller.
func markWord(data []byte, delimiters, quotes uint64) uint64 {
	word := binary.LittleEndian.Uint64(data)
	borrows := ((word ^ delimiters) - lowBits) | ((word ^ quotes) - lowBits) | (word - ('\r'+1)*lowBits)
	return (borrows &^ word & highBits) * gather >> 56
}
