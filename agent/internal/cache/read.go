package cache

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/zeebo/xxh3"

	"aurum/config/datadir"
	"aurum/profile/source"
)

const (
	// valuesAtOnce is how many values of a column are decoded in one step.
	valuesAtOnce = 256
	// checkedAtOnce is how much of a file is checked between two looks at the context.
	checkedAtOnce = 16 << 20
)

// unreadableError is a fault of a copy's file, and not of whoever takes its rows.
type unreadableError struct{ error }

// read streams columns of a copy. It checks the whole file first, so damage shows before any row.
func read(ctx context.Context, file *os.File, c Copy, columns []string, emit source.Emit) error {
	if err := check(ctx, file, c.Checksum); err != nil {
		return err
	}
	opened, err := parquet.OpenFile(file, c.Bytes, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return unreadableError{err}
	}
	leaves, binary := make([]int, len(columns)), make([]bool, len(columns))
	for i, name := range columns {
		leaf, found := opened.Schema().Lookup(name)
		if !found {
			return unreadableError{datadir.ErrDamaged}
		}
		leaves[i], binary[i] = leaf.ColumnIndex, c.Binary[slices.Index(c.Columns, name)]
	}
	for _, group := range opened.RowGroups() {
		if err := readGroup(ctx, group, leaves, binary, emit); err != nil {
			return err
		}
	}
	return nil
}

func check(ctx context.Context, file io.Reader, checksum uint64) error {
	sum := xxh3.New()
	for ctx.Err() == nil {
		_, err := io.CopyN(sum, file, checkedAtOnce)
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return unreadableError{err}
		case sum.Sum64() != checksum:
			return unreadableError{datadir.ErrDamaged}
		default:
			return nil
		}
	}
	return ctx.Err()
}

func readGroup(ctx context.Context, group parquet.RowGroup, leaves []int, binary []bool, emit source.Emit) error {
	chunks := group.ColumnChunks()
	cursors := make([]cursor, len(leaves))
	for i, leaf := range leaves {
		values := parquet.NewColumnChunkValueReader(chunks[leaf])
		defer values.Close()
		cursors[i] = cursor{values: values, buffer: make([]parquet.Value, valuesAtOnce)}
	}
	for left := group.NumRows(); left > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch := source.NewBatch(len(leaves))
		batch.Binary = binary
		for ; left > 0 && !batch.Full() && batch.Rows < source.BatchCells; left-- {
			for i := range cursors {
				if err := cursors[i].addTo(batch); err != nil {
					return unreadableError{err}
				}
			}
			batch.EndRow()
		}
		if err := emit(batch); err != nil {
			return err
		}
	}
	return nil
}

// cursor walks one column of a row group.
type cursor struct {
	values          parquet.ValueReader
	buffer, pending []parquet.Value
}

func (c *cursor) addTo(batch *source.Batch) error {
	for len(c.pending) == 0 {
		n, err := c.values.ReadValues(c.buffer)
		if n == 0 && err != nil {
			return err
		}
		c.pending = c.buffer[:n]
	}
	value := c.pending[0]
	c.pending = c.pending[1:]
	cell := value.ByteArray()
	if len(cell) == 0 && value.DefinitionLevel() > 0 {
		batch.Empty = append(batch.Empty, len(batch.Cells))
	}
	batch.Add(cell)
	return nil
}
