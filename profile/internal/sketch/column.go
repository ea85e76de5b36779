package sketch

import (
	"bytes"
	"math"
	"sync"

	"aurum/profile/internal/hashset"
	"aurum/profile/source"
	"aurum/profile/values"
)

// strideCells is how many cells are hashed before any is looked up.
const strideCells = 256

// kinds is a set of kinds of value.
type kinds uint16

// Column gathers what is known of one column.
type Column struct {
	// Values and Words are the hashes of the whole values, and of the words that are only part of one.
	Values, Words hashset.Set

	lock                 sync.Mutex
	key                  values.Key
	space                *hashset.Space
	seenCells, seenWords seen
	cells, items         tally // items are a list's values after its first
	kinds                kinds
	least, greatest      float64
	sample               *sample
}

// tally counts cells by class.
type tally [classMask + 1]int64

// scratch is the working memory of one goroutine.
type scratch struct {
	cell, word values.Normalizer
	spans      []source.Span
	hashes     [strideCells]uint64
	words      [][]byte
	loaded     uint64
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newColumn(key values.Key, space *hashset.Space) *Column {
	return &Column{
		Values: hashset.New(space), Words: hashset.New(space),
		key: key, space: space, sample: newSample(), least: math.Inf(1), greatest: math.Inf(-1),
	}
}

// addCells adds the cells that the scratch's spans place in data.
func (c *Column) addCells(s *scratch, data []byte, binary bool, counts *tally) {
	for spans := s.spans; len(spans) > 0; {
		stride := spans[:min(len(spans), strideCells)]
		spans = spans[len(stride):]
		hashes := s.hashes[:len(stride)]
		for i, span := range stride {
			hashes[i] = c.key.Hash(data[span.Start:span.End])
		}
		if binary {
			for i, span := range stride {
				c.addValue(hashes[i], values.Value{Kind: values.Binary, Text: data[span.Start:span.End]})
			}
			counts[present] += int64(len(stride))
			continue
		}
		s.loaded = c.seenCells.expect(hashes, c.space)
		for i, hash := range hashes {
			found := c.seenCells.find(hash)
			if found == unseen {
				found = c.addNewCell(s, data[stride[i].Start:stride[i].End], hash)
				c.seenCells.store(hash, found)
			}
			counts[found&classMask]++
		}
	}
}

func (c *Column) addNewCell(s *scratch, cell []byte, hash uint64) class {
	value := s.cell.Normalize(cell)
	switch value.Kind {
	case values.Null:
		return absent
	case values.NA:
		return undecided
	case values.Text:
		c.addWords(s, value.Text)
	case values.Integer, values.Number, values.Date, values.Timestamp:
		if value.Magnitude < c.least {
			c.least = value.Magnitude
		}
		if value.Magnitude > c.greatest {
			c.greatest = value.Magnitude
		}
	default:
	}
	if !bytes.Equal(value.Text, cell) {
		hash = c.key.Hash(value.Text)
	}
	c.addValue(hash, value)
	return present
}

func (c *Column) addValue(hash uint64, value values.Value) {
	c.kinds |= 1 << value.Kind
	c.Values.Add(hash)
	if c.sample.wants(hash) {
		c.sample.add(hash, value)
	}
}

func (c *Column) addWords(s *scratch, text []byte) {
	s.words = values.AppendWords(s.words[:0], text)
	c.seenWords.expect(nil, c.space)
	for _, word := range s.words {
		if len(word) == len(text) {
			continue
		}
		hash := c.key.Hash(word)
		if c.seenWords.find(hash) != unseen {
			continue
		}
		c.seenWords.store(hash, present)
		if canonical := s.word.Normalize(word).Text; !bytes.Equal(canonical, word) {
			hash = c.key.Hash(canonical)
		}
		c.Words.Add(hash)
	}
}
