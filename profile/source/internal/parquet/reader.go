package parquet

import (
	"context"
	"fmt"

	"aurum/profile/source"
	"aurum/profile/source/internal/block"
)

// strideCells is how many cells are filled in one sweep over the columns: few enough to stay in the processor's cache.
const strideCells = 4 << 10

// reader reads some leaves of one row group at a time, on one goroutine.
type reader struct {
	*table
	cursors []*cursor
	group   int
	held    int // bytes in the cursors' pages and dictionaries
	decoder decoder
	blocks  block.Expander
	page    []byte        // the page being decoded
	spans   []source.Span // of the run being filled
	// selecting tells empty text from null.
	selecting bool
}

// newReader returns a reader of some leaves. A map's key must come before the leaves of its values.
func (t *table) newReader(leaves []*node) *reader {
	r := &reader{table: t}
	byLeaf := make(map[*node]*cursor, len(leaves))
	for _, leaf := range leaves {
		byLeaf[leaf] = &cursor{reader: r, leaf: leaf, scope: byLeaf[leaf.scope]}
		r.cursors = append(r.cursors, byLeaf[leaf])
	}
	return r
}

// readGroup calls read with runs of rows, which it must take from every cursor.
func (r *reader) readGroup(ctx context.Context, group int, read func(rows int) error) error {
	r.group = group
	left := r.groups[group].Rows
	if left == 0 {
		return ctx.Err()
	}
	if err := r.eachColumn(0, func(c *cursor, _ int) error { return c.start(&r.groups[group].Chunks[c.leaf.index]) }); err != nil {
		return err
	}
	for left > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows, err := r.stride(left)
		if err == nil {
			err = read(rows)
		}
		if err != nil {
			return err
		}
		left -= int64(rows)
	}
	return r.eachColumn(0, func(c *cursor, _ int) error {
		if c.at < c.count || c.unread > 0 {
			return damaged("it has more values than rows")
		}
		return nil
	})
}

// stride chooses how many rows to read next, so that long cells and long lists make short runs.
func (r *reader) stride(left int64) (int, error) {
	rows, rowBytes := int(min(left, int64(max(1, strideCells/max(len(r.cursors), len(r.columns)))))), 1
	err := r.eachColumn(0, func(c *cursor, _ int) error {
		if more, err := c.more(); err != nil || !more {
			return orShort(err)
		}
		rows, rowBytes = min(rows, c.count-c.at), rowBytes+c.rowBytes
		return nil
	})
	return max(1, min(rows, source.BatchBytes/rowBytes)), err
}

func (r *reader) eachColumn(rows int, do func(c *cursor, rows int) error) error {
	for _, c := range r.cursors {
		if err := do(c, rows); err != nil {
			return fmt.Errorf("row group %d, column %q: %w", r.group+1, c.leaf.path, err)
		}
	}
	return nil
}

func (r *reader) emitGroup(ctx context.Context, group int, emit source.Emit) error {
	var batch *source.Batch
	fill := func(c *cursor, rows int) error { return c.fill(batch, rows) }
	err := r.readGroup(ctx, group, func(rows int) error {
		if batch == nil {
			batch = source.NewBatch(len(r.columns))
			batch.Binary = r.binary
		}
		batch.Cells = append(batch.Cells, make([]source.Span, rows*batch.Width)...)
		if err := r.eachColumn(rows, fill); err != nil {
			return err
		}
		if batch.Rows += rows; !batch.Full() {
			return nil
		}
		full := batch
		batch = nil
		return emit(full)
	})
	if err != nil || batch == nil {
		return err
	}
	return emit(batch)
}
