package sketch

import (
	"bytes"
	"unicode"

	"aurum/profile/catalog"
	"aurum/profile/values"
)

// A spelling is zero for a cell that is written as its value is normalised. Otherwise it is made of the cell's hash.
const (
	// Respelled marks a spelling that differs from its value by more than letter case and outer spaces, as 7.0 does.
	Respelled = 1 << 0
	// spelled is in every spelling but zero.
	spelled = 1 << 1
)

func spellingOf(raw uint64, cell []byte, value values.Value) uint32 {
	if bytes.Equal(cell, value.Text) {
		return 0
	}
	spelling := uint32(raw>>32)&^Respelled | spelled
	if value.Kind != values.Text && !bytes.EqualFold(bytes.TrimSpace(cell), value.Text) {
		spelling |= Respelled
	}
	return spelling
}

func (c *Column) noteSpelling(cell []byte, kind values.Kind, canonical bool) {
	if !canonical {
		c.respelled = c.respelled || kind == values.Integer || kind == values.Number
		if len(bytes.TrimSpace(cell)) < len(cell) {
			c.spelling |= catalog.HasOuterSpaces
		}
		if c.spelling&catalog.HasCapitals == 0 && bytes.ContainsFunc(cell, unicode.IsUpper) {
			c.spelling |= catalog.HasCapitals
		}
	}
	if c.spelling&catalog.HasSmallLetters == 0 && hasSmallLetter(cell) {
		c.spelling |= catalog.HasSmallLetters
	}
}

// hasSmallLetter runs on every new cell of a column of capitals, so it decodes only what is not ASCII.
func hasSmallLetter(cell []byte) bool {
	for i, c := range cell {
		if c >= 'a' {
			return bytes.ContainsFunc(cell[i:], unicode.IsLower)
		}
	}
	return false
}
