package sketch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"slices"

	"aurum/profile/internal/hashset"
	"aurum/profile/values"
)

// A column with a longer cell, unless that is JSON, is prose. It has no forms, and its cells are not kept.
const (
	maxKeyBytes = sampleBytes
	maxKeyWords = 12
)

// cells keeps each new cell of a column with its rows. A column's forms are known only once all of it is read, and
// these spare the source a second read.
type cells struct {
	texts, rows hashset.Tape
	counting    []uint64 // the raw hashes of the last texts, whose rows are not yet known
	count       int64
	off         bool
}

func newCells(space *hashset.Space, off bool) cells {
	return cells{texts: hashset.NewTape(space), rows: hashset.NewTape(space), off: off}
}

// add takes a cell whose rows are being counted, or for bytes one row.
func (c *cells) add(raw uint64, cell []byte, kind values.Kind) {
	switch {
	case c.off || kind != values.Text && kind != values.Integer && kind != values.Binary:
		return
	case len(cell) > 2*maxKeyWords && !isJSON(cell) && (len(cell) > maxKeyBytes || kind == values.Text && bytes.Count(bytes.TrimSpace(cell), []byte(" ")) >= maxKeyWords):
		*c = cells{off: true}
		return
	}
	head := 2 * uint64(len(cell))
	if kind != values.Binary {
		head, c.counting = head+1, append(c.counting, raw)
	}
	var room [binary.MaxVarintLen64]byte
	c.texts.Append(binary.AppendUvarint(room[:0], head))
	c.texts.Append(cell)
	c.count++
}

// isJSON tells an object from an id in braces by its first key's quote.
func isJSON(cell []byte) bool {
	inner, braced := bytes.CutPrefix(bytes.TrimSpace(cell), []byte("{"))
	return braced && bytes.HasPrefix(bytes.TrimSpace(inner), []byte(`"`))
}

// flush notes the rows that have been counted.
func (c *cells) flush(recent *counter) {
	var room [strideHashes * binary.MaxVarintLen64]byte
	for stride := range slices.Chunk(c.counting, strideHashes) {
		recent.prefetch(stride)
		rows := room[:0]
		for _, raw := range stride {
			at, _ := recent.find(raw)
			rows = binary.AppendUvarint(rows, uint64(recent.rows(recent.slots[at], raw)))
		}
		c.rows.Append(rows)
	}
	c.counting = c.counting[:0]
}

// each yields the cells after the last flush. One may come several times, each with some of its rows.
func (c *cells) each(ctx context.Context, yield func(cell []byte, rows int64)) error {
	texts, errTexts := c.texts.Read()
	counts, errCounts := c.rows.Read()
	if err := cmp.Or(errTexts, errCounts); err != nil {
		return err
	}
	var cell []byte
	for i := range c.count {
		head, err := binary.ReadUvarint(texts)
		rows := uint64(1)
		if err == nil && head%2 == 1 {
			rows, err = binary.ReadUvarint(counts)
		}
		if cell = slices.Grow(cell[:0], int(head/2))[:head/2]; err == nil {
			_, err = io.ReadFull(texts, cell)
		}
		if err == nil && i%maxPoints == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		yield(cell, int64(rows))
	}
	return nil
}
