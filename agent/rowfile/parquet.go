package rowfile

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/parquet-go/parquet-go"

	"aurum/agent/wire"
)

const (
	spoolBuffer = 64 << 10
	// groupBytes is about how much of the spool goes into one row group, which is built in memory.
	groupBytes = 32 << 20
)

// parquetWriter keeps rows in a temporary file until Flush, because a column's type depends on all its values.
type parquetWriter struct {
	to      io.Writer
	spool   *os.File
	pending *bufio.Writer
	columns []column
	line    []byte
}

func newParquet(to io.Writer, tempDir string) (Writer, error) {
	spool, err := os.CreateTemp(tempDir, "aurum-rows-")
	if err != nil {
		return nil, err
	}
	return &parquetWriter{to: to, spool: spool, pending: bufio.NewWriterSize(spool, spoolBuffer)}, nil
}

// Columns names the columns.
func (w *parquetWriter) Columns(columns []wire.SQLColumn) error {
	w.columns = newColumns(columns)
	return nil
}

// Row adds a row.
func (w *parquetWriter) Row(row []any) error {
	for i, cell := range row {
		w.columns[i].see(cell)
	}
	w.line = append(wire.AppendRow(w.line[:0], row), '\n')
	_, err := w.pending.Write(w.line)
	return err
}

// Flush writes the whole file.
func (w *parquetWriter) Flush() error {
	if err := w.pending.Flush(); err != nil {
		return err
	}
	if _, err := w.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	file := parquet.NewWriter(w.to, w.schema(), parquet.Compression(&parquet.Snappy))
	lines, rows := bufio.NewReaderSize(w.spool, spoolBuffer), make([]parquet.Row, 1)
	var cells []any
	for held := 0; ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return file.Close()
		} else if err != nil {
			return err
		}
		if cells, err = wire.ParseRow(cells[:0], line[:len(line)-1]); err != nil {
			return err
		}
		rows[0] = w.appendValues(rows[0][:0], cells)
		if _, err := file.WriteRows(rows); err != nil {
			return err
		}
		if held += len(line); held >= groupBytes {
			if err := file.Flush(); err != nil {
				return err
			}
			held = 0
		}
	}
}

func (w *parquetWriter) appendValues(row parquet.Row, cells []any) parquet.Row {
	for i, cell := range cells {
		if cell == nil {
			row = append(row, parquet.NullValue().Level(0, 0, i))
		} else {
			row = append(row, w.columns[i].value(cell).Level(0, 1, i))
		}
	}
	return row
}

// Close removes the temporary file.
func (w *parquetWriter) Close() error { return errors.Join(w.spool.Close(), os.Remove(w.spool.Name())) }

func (w *parquetWriter) schema() *parquet.Schema {
	root := orderedGroup{Group: parquet.Group{}}
	for _, column := range w.columns {
		node := parquet.Optional(column.node())
		root.Group[column.name] = node
		root.fields = append(root.fields, parquet.Group{column.name: node}.Fields()...)
	}
	return parquet.NewSchema("result", root)
}

// orderedGroup keeps its fields in the statement's order, where a parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }
