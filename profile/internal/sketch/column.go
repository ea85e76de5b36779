package sketch

import (
	"bytes"
	"math/bits"
	"sync"

	"aurum/profile/catalog"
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
	recent       counter
	cells, items tally // items are a list's values after its first
	flushedRows  int64 // of those, the ones that recent no longer counts
	evidence     evidence
	fields       source.Fields // of cells that hold nested values as text
	// sides holds the values that count only under some outcomes, by the set of those.
	sides   [anyOutcome]*gathered
	outcome outcomes
	keepsNA bool
	marks   marks
	common  common
	kept    cells
	// respelled says that some number is not written as it is normalised.
	respelled bool
	spelling  catalog.Spelling
	finished
}

// tally counts cells by class.
type tally [classMask + 1]int64

// scratch is the working memory of one goroutine.
type scratch struct {
	cell, word values.Normalizer
	reader     values.Reader
	spans      []source.Span
	hashes     [strideHashes]uint64
	found      [strideHashes]uint32
	words      [][]byte
	slot       uint32 // of the new cell, in its column's counter
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newColumn(key values.Key, space *hashset.Space, formless bool) *Column {
	return &Column{kept: newCells(space, formless), gathered: newGathered(key, space), evidence: evidence{open: anyOutcome}, outcome: asWritten, common: common{from: 1}}
}

// addCells adds the cells that the scratch's spans place in data.
func (c *Column) addCells(s *scratch, data []byte, binary bool, counts *tally) {
	for spans := s.spans; len(spans) > 0; {
		stride := spans[:min(len(spans), strideHashes)]
		spans = spans[len(stride):]
		hashes := s.hashes[:len(stride)]
		for i, span := range stride {
			hashes[i] = c.key.Hash(data[span.Start:span.End])
		}
		if binary {
			for i, span := range stride {
				c.addValue(hashes[i], values.Value{Kind: values.Binary, Text: data[span.Start:span.End]}, 1)
				c.kept.add(hashes[i], data[span.Start:span.End], values.Binary)
			}
			counts[present] += int64(len(stride))
			continue
		}
		if c.recent.crowded() {
			c.makeRoom()
		}
		known, others := c.recent.sift(hashes, &s.found)
		counts[present] += int64(len(known))
		for _, found := range known {
			at, i := uint64(found/strideHashes), found%strideHashes
			if rows := c.recent.count(at); c.common.wants(rows) {
				c.notice(at, hashes[i], rows, data[stride[i].Start:stride[i].End])
			}
		}
		for ; others != 0; others &= others - 1 {
			i := bits.TrailingZeros64(others)
			at, known := c.recent.find(hashes[i])
			if !known {
				c.recent.filled, s.slot = c.recent.filled+1, uint32(at)
				c.recent.store(at, hashes[i], c.addNewCell(s, data[stride[i].Start:stride[i].End], hashes[i]))
			}
			counts[c.recent.classAt(at)]++
			if rows := c.recent.count(at); c.common.wants(rows) {
				c.notice(at, hashes[i], rows, data[stride[i].Start:stride[i].End])
			}
		}
	}
}

// notice is called when a cell's rows have doubled.
func (c *Column) notice(at, raw, rows uint64, cell []byte) {
	if c.recent.classAt(at) != absent {
		c.common.add(raw, rows, cell)
	}
	if rows == 2*carriedRows {
		c.recent.carry(at, raw)
	}
}

// makeRoom grows the counter of recent cells, or else empties it.
func (c *Column) makeRoom() {
	most, rows := maxCounterSlots, c.cells[present]+c.items[present]-c.flushedRows
	repeats := 2*rows > 3*int64(c.recent.filled)
	if c.kinds&(1<<values.Text) != 0 {
		most = maxTextSlots
	} else if len(c.recent.slots) == maxCounterSlots && repeats {
		most = 2 * maxCounterSlots
	}
	larger, ok := c.recent.larger(most, c.space)
	if !ok {
		c.flushCounts()
		return
	}
	for g := range c.all {
		larger.adopt(&c.recent, g.pending)
	}
	c.recent = larger
}

// flushCounts gives the pending values the rows of their cells.
func (c *Column) flushCounts() {
	for g := range c.all {
		g.flushPending(&c.recent)
	}
	c.kept.flush(&c.recent)
	c.marks.flush(&c.recent)
	c.recent.reset()
	c.flushedRows = c.cells[present] + c.items[present]
}

// all yields what is certain, and then the sides.
func (c *Column) all(yield func(*gathered) bool) {
	if !yield(&c.gathered) {
		return
	}
	for _, side := range c.sides {
		if side != nil && !yield(side) {
			return
		}
	}
}

func (c *Column) addNewCell(s *scratch, cell []byte, raw uint64) class {
	value := s.cell.Normalize(cell)
	switch value.Kind {
	case values.Null:
		return absent
	case values.NA:
		return undecided
	default:
	}
	if value.Kind == values.Text && values.MarkOf(value.Text) != values.NoMark && c.addMark(s, raw, cell, value) {
		return present
	}
	c.fields.AddText(cell)
	c.kept.add(raw, cell, value.Kind)
	c.evidence.noteDigits(value)
	canonical := bytes.Equal(value.Text, cell)
	if value.Kind == values.Text || !canonical {
		c.noteSpelling(cell, value.Kind, canonical)
	}
	switch {
	case canonical && (value.Kind == values.Integer || value.Kind == values.Number && c.evidence.open&underSecond == 0):
		c.evidence.noteNumber()
	case value.Kind == values.Text && c.evidence.open == asWritten: // nothing is left to learn
	default:
		if readings := s.reader.Read(cell, value); readings != nil {
			c.addReadings(s, raw, cell, readings)
			return present
		}
		c.evidence.notePlain(cell, value.Kind)
	}
	hash := raw
	if !canonical {
		hash = c.key.Hash(value.Text)
	}
	c.add(s, raw, hash, spellingOf(raw, cell, value), value)
	return present
}

// addReadings keeps each reading of a cell for the outcomes under which it holds.
func (c *Column) addReadings(s *scratch, raw uint64, cell []byte, r *values.Readings) {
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
		if left != 0 {
			c.recent.filled++ // another reading follows
		}
		c.side(holds).add(s, raw, c.key.Hash(value.Text), spellingOf(raw, cell, value), value)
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
