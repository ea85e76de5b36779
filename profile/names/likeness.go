package names

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// respelt is the most that two names score when their tokens differ, in order or in where they are split.
const respelt = 0.95

// Features is a name made ready for many comparisons.
type Features struct {
	// Words and Grams are ascending sets: the hashed tokens, and the trigrams of the tokens run together.
	Words, Grams []uint64
	sequence     uint64
}

// FeaturesOf prepares the tokens of a name.
func FeaturesOf(tokens []string) Features {
	const runeBits, gramMask = 21, 1<<63 - 1
	if len(tokens) == 0 {
		return Features{}
	}
	size := 1
	for _, token := range tokens {
		size += len(token)
	}
	f := Features{Words: make([]uint64, 0, len(tokens)), Grams: make([]uint64, 0, size)}
	var gram uint64
	for _, token := range tokens {
		f.Words = append(f.Words, xxh3.HashString(token))
		f.sequence = xxh3.HashStringSeed(token, f.sequence)
		for _, r := range token {
			gram = (gram<<runeBits | uint64(r)) & gramMask
			f.Grams = append(f.Grams, gram)
		}
	}
	f.Grams = append(f.Grams, gram<<runeBits&gramMask)
	slices.Sort(f.Words)
	slices.Sort(f.Grams)
	f.Words, f.Grams = slices.Compact(f.Words), slices.Compact(f.Grams)
	return f
}

// Likeness is the greater of the shares of words and of trigrams that two names have in common.
// It is 1 only for equal tokens, and 0 for a name without any.
func (f *Features) Likeness(other *Features) float64 {
	switch {
	case len(f.Words) == 0 || len(other.Words) == 0:
		return 0
	case f.sequence == other.sequence:
		return 1
	}
	return min(respelt, max(dice(f.Words, other.Words), dice(f.Grams, other.Grams)))
}

// Likeness compares the tokens of two names once, as Features.Likeness does.
func Likeness(a, b []string) float64 {
	first, second := FeaturesOf(a), FeaturesOf(b)
	return first.Likeness(&second)
}

func dice(a, b []uint64) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared++
			i++
			j++
		}
	}
	return float64(2*shared) / float64(len(a)+len(b))
}
