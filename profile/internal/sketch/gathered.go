package sketch

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"math/bits"

	"aurum/profile/internal/hashset"
	"aurum/profile/values"
)

// gathered is what is kept of a set of values.
type gathered struct {
	// Values and Words are the hashes of the whole values, and of the words that are only part of one.
	Values, Words hashset.Set

	key             values.Key
	space           *hashset.Space
	seenWords       seen
	waiting         []uint64 // hashes of words that are not yet in Words
	kinds           kinds
	least, greatest float64
	sample          *sample
}

func newGathered(key values.Key, space *hashset.Space) gathered {
	return gathered{
		Values: hashset.New(space), Words: hashset.New(space),
		key: key, space: space, sample: newSample(), least: math.Inf(1), greatest: math.Inf(-1),
	}
}

// add takes in a value with its words or its size.
func (g *gathered) add(s *scratch, hash uint64, value values.Value) {
	switch value.Kind {
	case values.Text:
		g.addWords(s, value.Text)
	case values.Integer, values.Number, values.Date, values.Timestamp:
		if value.Magnitude < g.least {
			g.least = value.Magnitude
		}
		if value.Magnitude > g.greatest {
			g.greatest = value.Magnitude
		}
	default:
	}
	g.addValue(hash, value)
}

func (g *gathered) addValue(hash uint64, value values.Value) {
	g.kinds |= 1 << value.Kind
	g.Values.Add(hash)
	if g.sample.wants(hash) {
		g.sample.add(hash, value)
	}
}

func (g *gathered) addWords(s *scratch, text []byte) {
	s.words = values.AppendWords(s.words[:0], text)
	g.seenWords.prepare(maxSeenSlots, g.space)
	for _, word := range s.words {
		if len(word) == len(text) {
			continue
		}
		hash := g.key.Hash(word)
		if values.AllDigits(word) {
			// Such words are many, and need no normalising, so they can wait without their text.
			if g.waiting = append(g.waiting, hash); len(g.waiting) == strideHashes {
				g.flushWords()
			}
			continue
		}
		if g.seenWords.find(hash) != unseen {
			continue
		}
		g.seenWords.store(hash, present)
		if canonical := s.word.Normalize(word).Text; !bytes.Equal(canonical, word) {
			hash = g.key.Hash(canonical)
		}
		g.Words.Add(hash)
	}
}

// flushWords moves the waiting words into the set. Looked up together, their cache misses overlap.
func (g *gathered) flushWords() {
	if len(g.waiting) == 0 {
		return
	}
	for others := g.seenWords.sift(g.waiting); others != 0; others &= others - 1 {
		if hash := g.waiting[bits.TrailingZeros64(others)]; g.seenWords.find(hash) == unseen {
			g.seenWords.store(hash, present)
			g.Words.Add(hash)
		}
	}
	g.waiting = g.waiting[:0]
}

// absorb takes in all that another has gathered, which must not be used again.
func (g *gathered) absorb(ctx context.Context, other *gathered) error {
	other.flushWords()
	g.kinds |= other.kinds
	g.least, g.greatest = min(g.least, other.least), max(g.greatest, other.greatest)
	g.sample.absorb(other.sample)
	return cmp.Or(pour(ctx, &other.Values, &g.Values), pour(ctx, &other.Words, &g.Words))
}

func pour(ctx context.Context, from, into *hashset.Set) error {
	if err := from.Finish(ctx); err != nil {
		return err
	}
	return from.Each(func(hashes []uint64) {
		for _, hash := range hashes {
			into.Add(hash)
		}
	})
}
