package sketch

import (
	"bytes"
	"math/bits"
	"sync"

	"aurum/profile/internal/hashset"
	"aurum/profile/source"
	"aurum/profile/values"
)

// kinds is a set of kinds of value.
type kinds uint16

// Column gathers what is known of one column.
type Column struct {
	gathered

	lock         sync.Mutex
	seenCells    seen
	cells, items tally // items are a list's values after its first
	evidence     evidence
	fields       source.Fields // of cells that hold nested values as text
	// sides holds the values that count only under some outcomes, by the set of those.
	sides   [anyOutcome]*gathered
	outcome outcomes
	keepsNA bool
}

// tally counts cells by class.
type tally [classMask + 1]int64

// scratch is the working memory of one goroutine.
type scratch struct {
	cell, word values.Normalizer
	reader     values.Reader
	spans      []source.Span
	hashes     [strideHashes]uint64
	words      [][]byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newColumn(key values.Key, space *hashset.Space) *Column {
	return &Column{gathered: newGathered(key, space), evidence: evidence{open: anyOutcome}, outcome: asWritten}
}

// addCells adds the cells that the scratch's spans place in data.
func (c *Column) addCells(s *scratch, data []byte, binary bool, counts *tally) {
	slots := maxSeenSlots
	if c.kinds&(1<<values.Text) != 0 {
		slots = maxTextSlots
	}
	for spans := s.spans; len(spans) > 0; {
		stride := spans[:min(len(spans), strideHashes)]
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
		c.seenCells.prepare(slots, c.space)
		others := c.seenCells.sift(hashes)
		counts[present] += int64(len(hashes) - bits.OnesCount64(others))
		for ; others != 0; others &= others - 1 {
			i := bits.TrailingZeros64(others)
			hash := hashes[i]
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
	default:
	}
	c.fields.AddText(cell)
	canonical := bytes.Equal(value.Text, cell)
	switch {
	case canonical && (value.Kind == values.Integer || value.Kind == values.Number && c.evidence.open&underSecond == 0):
		c.evidence.noteNumber()
	case value.Kind == values.Text && c.evidence.open == asWritten: // nothing is left to learn
	default:
		if readings := s.reader.Read(cell, value); readings != nil {
			c.addReadings(s, readings)
			return present
		}
		c.evidence.notePlain(cell, value.Kind)
	}
	if !canonical {
		hash = c.key.Hash(value.Text)
	}
	c.add(s, hash, value)
	return present
}

// addReadings keeps each reading of a cell for the outcomes under which it holds.
func (c *Column) addReadings(s *scratch, r *values.Readings) {
	c.evidence.noteReadings(r)
	readings := [...]values.Value{r.Written, r.Under[0], r.Under[1]} // in the order of the outcomes' bits
	left := c.evidence.open
	for i, value := range readings {
		if left&(1<<i) == 0 {
			continue
		}
		var holds outcomes
		for j := i; j < len(readings); j++ {
			if readings[j].Kind == value.Kind && bytes.Equal(readings[j].Text, value.Text) {
				holds |= 1 << j
			}
		}
		holds &= left
		left &^= holds
		c.side(holds).add(s, c.key.Hash(value.Text), value)
	}
}

// side returns where the values go that hold under some of the open outcomes. No outcome ever opens again,
// so what holds under all of them is certain.
func (c *Column) side(holds outcomes) *gathered {
	if holds == c.evidence.open {
		return &c.gathered
	}
	if c.sides[holds] == nil {
		side := newGathered(c.key, c.space)
		c.sides[holds] = &side
	}
	return c.sides[holds]
}
