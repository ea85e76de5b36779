package sql

import (
	"context"
	"fmt"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source"
)

// cursor turns the batches that a table pushes into the rows that SQLite pulls.
type cursor struct {
	table *virtualTable
	// places maps a column of the table to its cell in a batch, or to -1.
	places  []int
	batches chan *source.Batch
	// err is the reader's, and is set before batches is closed.
	err    error
	cancel context.CancelFunc
	// scan is this reading's place in engine.scans.
	scan  int
	batch *source.Batch
	row   int
	rowID int64
}

func (c *cursor) Filter(int, string, ...sqlite3.Value) error {
	c.stop()
	t, e := c.table, c.table.engine
	selection := source.Selection{Filters: slices.Clone(t.needs.filters)}
	c.places = slices.Repeat([]int{-1}, len(t.Columns))
	for place, column := range t.usedColumns() {
		c.places[column] = place
		selection.Columns = append(selection.Columns, t.Columns[column].Name)
	}
	c.scan, c.rowID = len(e.scans), 0
	e.scans = append(e.scans, Scan{Table: t.ID})

	ctx, cancel := context.WithCancel(e.ctx)
	batches := make(chan *source.Batch, 1)
	c.batches, c.cancel = batches, cancel
	e.readers.Go(func() {
		defer close(batches)
		c.err = t.Read(ctx, selection, func(batch *source.Batch) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			select {
			case batches <- batch:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	return c.Next()
}

func (c *cursor) Next() error {
	c.row++
	c.rowID++
	for c.batch == nil || c.row >= c.batch.Rows {
		if c.batch != nil {
			c.batch.Release()
		}
		c.batch, c.row = <-c.batches, 0
		if c.batch == nil {
			return c.table.engine.fail(c.err)
		}
		c.table.engine.scans[c.scan].Rows += int64(c.batch.Rows)
	}
	return nil
}

func (c *cursor) EOF() bool { return c.batch == nil }

func (c *cursor) RowID() (int64, error) { return c.rowID, nil }

func (c *cursor) Column(ctx sqlite3.Context, column int) error {
	t, place := c.table, c.places[column]
	if place < 0 {
		return t.engine.fail(fmt.Errorf("the SQL engine did not plan to read %s:%s", t.ID, t.Columns[column].Name))
	}
	cell := c.batch.Cell(c.row, place)
	if len(cell) == 0 && !c.batch.IsEmptyText(c.row, place) {
		return nil
	}
	setCell(ctx, cell, t.Columns[column].Type)
	return nil
}

func (c *cursor) Close() error {
	c.stop()
	return nil
}

// stop ends the reading, if there is one, and waits for it.
func (c *cursor) stop() {
	if c.cancel == nil {
		return
	}
	c.cancel()
	for batch := range c.batches {
		batch.Release()
	}
	c.cancel, c.batch = nil, nil
}
