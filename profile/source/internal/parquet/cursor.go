package parquet

import (
	"bytes"
	"cmp"
	"fmt"

	"aurum/profile/source"
)

var errLargeRow = fmt.Errorf("a row holds more than %d MiB, or more than %d items of lists", MaxRowBytes>>20, MaxRowItems)

// cursor is a place in the entries of one leaf. An entry is a value, or a null or empty list above it.
type cursor struct {
	reader *reader
	leaf   *node
	scope  *cursor
	slots  []int32 // for a map's key: the slot of each entry in the current run of rows
	pages

	at, count  int // entries of the page
	value      int // the next of the page's values
	defs, reps []uint8
	indexes    []int32 // into the dictionary, if indexed
	indexed    bool
	dictionary texts
	plain      texts
	rowBytes   int // a generous guess at one row of the page
	held       int
}

func orShort(err error) error { return cmp.Or(err, damaged("it has fewer values than rows")) }

// more reports whether an entry is left, and loads its page.
func (c *cursor) more() (bool, error) {
	for c.at == c.count {
		if c.unread <= 0 {
			return false, nil
		}
		if err := c.nextPage(); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *cursor) nextValue() []byte {
	c.value++
	if c.indexed {
		return c.dictionary.at(int(c.indexes[c.value-1]))
	}
	return c.plain.at(c.value - 1)
}

// fill writes the next rows into the cells that follow the batch's finished rows.
func (c *cursor) fill(batch *source.Batch, rows int) error {
	switch {
	case c.leaf.keys != nil:
		return c.readKeys(rows)
	case c.leaf.rep > 0:
		return c.fillLists(batch, rows)
	}
	c.fillSingles(batch, rows)
	if len(batch.Data) > MaxRowBytes {
		return errLargeRow
	}
	return nil
}

// fillSingles reads a run of single values, which never passes the end of a page.
func (c *cursor) fillSingles(batch *source.Batch, rows int) {
	values := rows
	if c.leaf.def > 0 {
		values = bytes.Count(c.defs[c.at:c.at+rows], []byte{c.leaf.def})
	}
	spans := sized(c.reader.spans, values)
	if c.indexed {
		c.dictionary.keepChosen(batch, spans, c.indexes[c.value:])
	} else {
		c.plain.keepRun(batch, spans, c.value)
	}
	cells, width := batch.Cells[batch.Rows*batch.Width+c.leaf.columns[0]:], batch.Width
	if values == rows {
		for row, span := range spans {
			cells[row*width] = span
		}
	} else {
		next := 0
		for row, def := range c.defs[c.at : c.at+rows] {
			if def == c.leaf.def {
				cells[row*width], next = spans[next], next+1
			}
		}
	}
	if c.reader.selecting {
		c.markEmpty(batch, rows)
	}
	c.reader.spans, c.at, c.value = spans, c.at+rows, c.value+values
}

func (c *cursor) fillLists(batch *source.Batch, rows int) error {
	return c.each(rows, func(row int, slot int32, _ uint8, text []byte) error {
		if len(text) == 0 {
			return nil
		}
		if len(batch.Data)+len(text) > MaxRowBytes || len(batch.Items) >= MaxRowItems {
			return errLargeRow
		}
		batch.Put(batch.Rows+row, c.leaf.columns[slot], batch.Keep(text))
		return nil
	})
}

// readKeys notes the slots of a map's entries, for the leaves in its scope.
func (c *cursor) readKeys(rows int) error {
	c.slots = c.slots[:0]
	return c.each(rows, func(_ int, outer int32, def uint8, key []byte) error {
		if def < c.leaf.keys.def {
			return nil
		}
		slot, found := c.leaf.keys.find(outer, key)
		if !found {
			return damaged("its keys changed while it was read")
		}
		if c.slots = append(c.slots, slot); len(c.slots) > MaxRowItems {
			return errLargeRow
		}
		return nil
	})
}

// each visits the entries of the next rows, each with its slot in the scope. It skips those of an empty scope.
func (c *cursor) each(rows int, visit func(row int, slot int32, def uint8, text []byte) error) error {
	row, mapEntry := -1, -1
	for {
		more, err := c.more()
		if err != nil || !more && row < rows-1 {
			return orShort(err)
		}
		if !more {
			return nil
		}
		def, rep := levelAt(c.defs, c.at), levelAt(c.reps, c.at)
		if rep == 0 {
			if row++; row == rows {
				return nil
			}
		}
		c.at++
		var text []byte
		if def == c.leaf.def {
			text = c.nextValue()
		}
		var slot int32
		if c.scope != nil {
			keys := c.scope.leaf.keys
			if def < keys.def {
				continue
			}
			if rep <= keys.rep {
				mapEntry++
			}
			if mapEntry < 0 || mapEntry >= len(c.scope.slots) {
				return damaged("a map has more values than keys")
			}
			slot = c.scope.slots[mapEntry]
		}
		if row < 0 {
			return damaged("it starts in the middle of a row")
		}
		if err := visit(row, slot, def, text); err != nil {
			return err
		}
	}
}

func levelAt(levels []uint8, i int) uint8 {
	if len(levels) == 0 {
		return 0
	}
	return levels[i]
}
