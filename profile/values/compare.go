package values

import (
	"bytes"
	"cmp"
)

// CompareNumbers orders two normalised numbers by their digits, of which a float may not hold all. It orders normalised times too.
func CompareNumbers(a, b []byte) int {
	wholeA, _, _ := bytes.Cut(a, []byte("."))
	wholeB, _, _ := bytes.Cut(b, []byte("."))
	negative := func(text []byte) bool { return bytes.HasPrefix(text, []byte("-")) }
	switch order := cmp.Or(cmp.Compare(len(wholeA), len(wholeB)), bytes.Compare(a, b)); {
	case negative(a) && negative(b):
		return -order
	case negative(a):
		return -1
	case negative(b):
		return 1
	default:
		return order
	}
}
