package cache

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/parquet-go/parquet-go"
	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/sql"
)

const (
	// MaxBytes is the size of the largest copy.
	MaxBytes = 64 << 30
	// groupBytes bounds the cells of a row group, which is held in memory until it is written.
	groupBytes = 32 << 20
	// cellOverhead is what a cell costs beside its text, so that nulls fill a row group too.
	cellOverhead = 4
)

// ErrTooLarge says that a copy would pass MaxBytes.
var ErrTooLarge = fmt.Errorf("its copy would be larger than %d GiB; choose fewer columns", MaxBytes>>30)

// schemaOf keeps every cell as the source spelt it, so that no conversion can change an answer.
func schemaOf(columns []sql.Column) *parquet.Schema {
	group := parquet.Group{}
	for _, column := range columns {
		leaf := parquet.String()
		if column.Type == catalog.Binary {
			leaf = parquet.Leaf(parquet.ByteArrayType)
		}
		group[column.Name] = parquet.Optional(leaf)
	}
	return parquet.NewSchema("cache", group)
}

// write stores the rows in a new file in dir, and completes c. If it fails, no file is left.
func write(dir string, c *Copy, columns []sql.Column, rows func(source.Emit) error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "*.parquet")
	if err != nil {
		return err
	}
	sum := xxh3.New()
	w := newWriter(io.MultiWriter(file, sum), columns)
	if err = rows(w.add); err == nil {
		err = w.file.Close()
	}
	if err == nil {
		c.Bytes, err = file.Seek(0, io.SeekCurrent)
	}
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	c.File, c.Checksum, c.Rows, c.Binary = filepath.Base(file.Name()), sum.Sum64(), w.rows, w.binary
	return nil
}

type writer struct {
	file   *parquet.GenericWriter[any]
	leaves []int // each column's place in the file, which sorts them by name
	binary []bool
	rows   int64
	held   int // bytes in the open row group
	values []parquet.Value
	lines  []parquet.Row
}

func newWriter(to io.Writer, columns []sql.Column) *writer {
	schema := schemaOf(columns)
	options := []parquet.WriterOption{schema, parquet.Compression(&parquet.Zstd)}
	w := &writer{binary: make([]bool, len(columns))}
	for _, column := range columns {
		leaf, _ := schema.Lookup(column.Name)
		w.leaves = append(w.leaves, leaf.ColumnIndex)
		// Nothing reads the bounds, and a huge cell would be repeated in them.
		options = append(options, parquet.SkipPageBounds(column.Name), parquet.SkipPageStatistics(column.Name))
	}
	w.file = parquet.NewGenericWriter[any](to, options...)
	return w
}

func (w *writer) add(batch *source.Batch) error {
	defer batch.Release()
	width := len(w.leaves)
	for i := range min(width, len(batch.Binary)) {
		w.binary[i] = w.binary[i] || batch.Binary[i]
	}
	if cap(w.values) < batch.Rows*width {
		w.values = make([]parquet.Value, batch.Rows*width)
	}
	w.lines = w.lines[:0]
	empty := batch.Empty
	for row := range batch.Rows {
		line := w.values[row*width : (row+1)*width]
		for column, leaf := range w.leaves {
			cell := batch.Cell(row, column)
			emptyText := column < batch.Width && len(empty) > 0 && empty[0] == row*batch.Width+column
			if emptyText {
				empty = empty[1:]
			}
			if len(cell) > 0 || emptyText {
				line[leaf] = parquet.ByteArrayValue(cell).Level(0, 1, leaf)
			} else {
				line[leaf] = parquet.NullValue().Level(0, 0, leaf)
			}
		}
		w.lines = append(w.lines, line)
	}
	if _, err := w.file.WriteRows(w.lines); err != nil {
		return err
	}
	w.rows += int64(batch.Rows)
	if w.held += len(batch.Data) + cellOverhead*batch.Rows*width; w.held < groupBytes {
		return nil
	}
	w.held = 0
	if w.file.Size() > MaxBytes {
		return ErrTooLarge
	}
	return w.file.Flush()
}
