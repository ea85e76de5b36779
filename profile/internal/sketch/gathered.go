package sketch

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"aurum/profile/internal/hashset"
	"aurum/profile/values"
)

// pending is a value whose cell is still being counted.
type pending struct {
	cell, value uint64  // hashes
	size        float64 // NaN if it has none
	spelling    uint32
	slot        uint32 // the cell's, in the counter
}

const pendingBytes = 32

// gathered is what is kept of a set of values.
type gathered struct {
	// Values and Words are the hashes of the whole values, and of the words that are only part of one. Words have no rows.
	Values, Words hashset.Set

	key       values.Key
	space     *hashset.Space
	pending   []pending
	seenWords seen
	waiting   []uint64 // hashes of words that are not yet in Words
	kinds     kinds
	sizes     sizes
	sample    *sample
}

func newGathered(key values.Key, space *hashset.Space) gathered {
	return gathered{
		Values: hashset.New(space), Words: hashset.New(space),
		key: key, space: space, sample: newSample(), sizes: newSizes(),
	}
}

// add takes in a value with its words or its size. Its rows will be those counted for the cell with the raw hash.
func (g *gathered) add(s *scratch, raw, hash uint64, spelling uint32, value values.Value) {
	size := math.NaN()
	if value.Kind == values.Text {
		g.addWords(s, value.Text)
	} else if hasSize(value.Kind) {
		size = value.Magnitude
		g.sizes.note(value.Magnitude, value.Text)
	}
	if len(g.pending) == cap(g.pending) {
		g.pending = append(make([]pending, 0, max(4*len(g.pending), 16)), g.pending...) // append's smaller steps would copy more
	}
	g.pending = append(g.pending, pending{raw, hash, size, spelling, s.slot})
	g.note(hash, value)
}

var pointBuffers = sync.Pool{New: func() any { return new([]point) }}

// flushPending moves the pending values into the set. Looked up together, their cache misses overlap.
func (g *gathered) flushPending(recent *counter) {
	var slots [strideHashes]uint64
	room := pointBuffers.Get().(*[]point)
	defer pointBuffers.Put(room)
	points, sized := (*room)[:0], g.kinds&(1<<values.Text) == 0
	for stride := range slices.Chunk(g.pending, strideHashes) {
		for i, p := range stride {
			slots[i] = recent.slots[p.slot]
		}
		for i, p := range stride {
			rows := recent.rows(slots[i], p.cell)
			if g.Values.Add(p.value, p.spelling, rows); sized && !math.IsNaN(p.size) {
				points = append(points, point{p.size, rows})
			}
		}
	}
	*room = points
	g.sizes.add(points)
	g.pending = g.pending[:0]
}

// addValue takes in a value whose rows are known.
func (g *gathered) addValue(hash uint64, value values.Value, rows int64) {
	g.Values.Add(hash, 0, rows)
	g.note(hash, value)
}

func (g *gathered) note(hash uint64, value values.Value) {
	g.kinds |= 1 << value.Kind
	if g.sample.wants(hash) {
		g.sample.add(hash, value)
	}
}

func (g *gathered) addWords(s *scratch, text []byte) {
	s.words = values.AppendWords(s.words[:0], text)
	g.seenWords.prepare(g.space)
	for _, word := range s.words {
		if len(word) == len(text) {
			g.key.EachLooseHash(word, g.addLoose)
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
		if !g.seenWords.add(hash) {
			continue
		}
		if canonical := s.word.Normalize(word).Text; !bytes.Equal(canonical, word) {
			hash = g.key.Hash(canonical)
		}
		g.Words.Add(hash, 0, 0)
		g.key.EachLooseHash(word, g.addLoose)
	}
}

func (g *gathered) addLoose(hash uint64) {
	if g.seenWords.add(hash) {
		g.Words.Add(hash, 0, 0)
	}
}

// flushWords moves the waiting words into the set. Looked up together, their cache misses overlap.
func (g *gathered) flushWords() {
	if len(g.waiting) == 0 {
		return
	}
	g.seenWords.prefetch(g.waiting)
	for _, hash := range g.waiting {
		if g.seenWords.add(hash) {
			g.Words.Add(hash, 0, 0)
		}
	}
	g.waiting = g.waiting[:0]
}

// absorb takes in all that another has gathered, which must not be used again.
func (g *gathered) absorb(ctx context.Context, other *gathered) error {
	other.flushWords()
	g.kinds |= other.kinds
	g.sizes.absorb(&other.sizes)
	g.sample.absorb(other.sample)
	return cmp.Or(pour(ctx, &other.Values, &g.Values), pour(ctx, &other.Words, &g.Words))
}

func pour(ctx context.Context, from, into *hashset.Set) error {
	if err := from.Finish(ctx); err != nil {
		return err
	}
	return from.Each(func(entries []hashset.Entry) {
		for _, e := range entries {
			into.Add(e.Hash, e.Spelling, int64(e.Rows))
		}
	})
}
