// Package sketch turns batches of rows into signatures and exact sets of hashes.
// No result depends on the order of rows or batches, or on the memory available.
package sketch

import (
	"cmp"
	"slices"
	"sync"

	"aurum/profile/internal/hashset"
	"aurum/profile/source"
	"aurum/profile/values"
)

// Table gathers the columns of one table. It is safe for concurrent use.
type Table struct {
	key   values.Key
	space *hashset.Space
	// Formless keeps its columns from choosing forms. It is set before the first batch.
	Formless bool

	lock    sync.Mutex
	columns []*Column
	rows    int64
}

// NewTable returns a table without rows, whose sets live in space.
func NewTable(key values.Key, space *hashset.Space) *Table { return &Table{key: key, space: space} }

// Rows counts the rows added.
func (t *Table) Rows() int64 {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.rows
}

// Columns returns the first width columns, and makes those that no batch had.
func (t *Table) Columns(width int) []*Column {
	t.lock.Lock()
	defer t.lock.Unlock()
	for len(t.columns) < width {
		t.columns = append(t.columns, newColumn(t.key, t.space, t.Formless))
	}
	return t.columns[:width]
}

// Add takes in a batch, column by column. Columns that another goroutine holds are left for last.
func (t *Table) Add(batch *source.Batch) error {
	t.lock.Lock()
	t.rows += int64(batch.Rows)
	t.lock.Unlock()
	slices.SortFunc(batch.Items, func(a, b source.Item) int { return cmp.Compare(a.Column, b.Column) })
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)

	columns := t.Columns(batch.Width)
	pending := make([]int, len(columns))
	for i := range pending {
		pending[i] = i
	}
	for wait := false; len(pending) > 0; {
		busy := pending[:0]
		for _, i := range pending {
			column := columns[i]
			if wait {
				column.lock.Lock()
				wait = false
			} else if !column.lock.TryLock() {
				busy = append(busy, i)
				continue
			}
			err := column.addBatch(s, batch, i)
			column.lock.Unlock()
			if err != nil {
				return err
			}
		}
		pending, wait = busy, len(busy) == len(pending)
	}
	return nil
}

func (c *Column) addBatch(s *scratch, batch *source.Batch, index int) error {
	binary := index < len(batch.Binary) && batch.Binary[index]
	spans := s.spans[:0]
	for i, end := index, batch.Rows*batch.Width; i < end; i += batch.Width {
		if span := batch.Cells[i]; span.End > span.Start {
			spans = append(spans, span)
		}
	}
	s.spans = spans
	c.addCells(s, batch.Data, binary, &c.cells)

	s.spans = s.spans[:0]
	first, _ := slices.BinarySearchFunc(batch.Items, index, func(item source.Item, index int) int { return cmp.Compare(item.Column, index) })
	for _, item := range batch.Items[first:] {
		if item.Column != index {
			break
		}
		if item.End > item.Start {
			s.spans = append(s.spans, item.Span)
		}
	}
	c.addCells(s, batch.Data, binary, &c.items)
	return cmp.Or(c.Values.Err(), c.Words.Err())
}
