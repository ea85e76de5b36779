package sqlite

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source"
	"aurum/profile/source/internal/spell"
	"aurum/profile/source/quote"
)

// column is what a scan learns of one column. SQLite types each cell, whatever its column declares.
type column struct {
	boolean               bool // declared so
	kind                  sqlite3.Datatype
	numbers, texts, blobs bool // seen so far
	repaired              bool // held text that is not UTF-8
}

// rowReader turns a statement's rows into batches.
type rowReader struct {
	stmt    *sqlite3.Stmt
	columns []column
	batch   *source.Batch
	emit    source.Emit
	// selecting tells empty text from null.
	selecting bool
}

func (db *database) scanRows(table, filter string, emit source.Emit) (source.Schema, error) {
	stmt, _, err := db.conn.Prepare("SELECT * FROM main." + quote.Name(table) + filter)
	if err != nil {
		return source.Schema{}, err
	}
	defer stmt.Close()
	r := newRowReader(stmt, stmt.ColumnCount(), emit)
	if err := r.readAll(); err != nil {
		return source.Schema{}, err
	}
	return r.schema(), nil
}

func newRowReader(stmt *sqlite3.Stmt, width int, emit source.Emit) *rowReader {
	r := &rowReader{stmt: stmt, columns: make([]column, width), batch: source.NewBatch(width), emit: emit}
	for i := range r.columns {
		r.columns[i].boolean = strings.HasPrefix(strings.ToUpper(stmt.ColumnDeclType(i)), "BOOL")
	}
	return r
}

func (r *rowReader) readAll() error {
	for r.stmt.Step() && r.stmt.Err() == nil {
		if err := r.readRow(); err != nil {
			return err
		}
	}
	if err := r.stmt.Err(); err != nil {
		// Only the code is kept: the message from a generated column can quote a cell.
		code := sqlite3.ERROR
		errors.As(err, &code)
		return fmt.Errorf("read the rows: %w", code)
	}
	if err := r.flush(nil); err != nil {
		return err
	}
	r.batch.Release()
	return nil
}

func (r *rowReader) readRow() error {
	// Within a batch a column is all bytes or all text, so a cell of the other kind starts a new one.
	binary, changed := r.batch.Binary, false
	for i := range r.columns {
		kind := r.stmt.ColumnType(i)
		r.columns[i].kind = kind
		if blob := kind == sqlite3.BLOB; kind != sqlite3.NULL && blob != (binary != nil && binary[i]) {
			if !changed {
				binary, changed = make([]bool, len(r.columns)), true
				copy(binary, r.batch.Binary)
			}
			binary[i] = blob
		}
	}
	if changed || r.batch.Full() {
		if err := r.flush(binary); err != nil {
			return err
		}
	}
	for i := range r.columns {
		start := len(r.batch.Data)
		r.batch.Data = r.appendCell(r.batch.Data, i)
		if r.selecting && len(r.batch.Data) == start && r.columns[i].kind != sqlite3.NULL {
			r.batch.Empty = append(r.batch.Empty, len(r.batch.Cells))
		}
		r.batch.Cells = append(r.batch.Cells, source.Span{Start: uint32(start), End: uint32(len(r.batch.Data))})
	}
	r.batch.EndRow()
	return nil
}

// flush emits the rows so far, and marks the binary columns of the next ones.
func (r *rowReader) flush(binary []bool) error {
	if r.batch.Rows > 0 {
		if err := r.emit(r.batch); err != nil {
			return err
		}
		r.batch = source.NewBatch(len(r.columns))
	}
	r.batch.Binary = binary
	return nil
}

func (r *rowReader) appendCell(data []byte, i int) []byte {
	column := &r.columns[i]
	switch column.kind {
	case sqlite3.INTEGER:
		n := r.stmt.ColumnInt64(i)
		if column.boolean && (n == 0 || n == 1) {
			return strconv.AppendBool(data, n == 1)
		}
		column.numbers = true
		return strconv.AppendInt(data, n, 10)
	case sqlite3.FLOAT:
		column.numbers = true
		return spell.Float(data, r.stmt.ColumnFloat(i), 64)
	case sqlite3.TEXT:
		text := r.stmt.ColumnRawText(i)
		column.texts = column.texts || len(text) > 0
		if !utf8.Valid(text) {
			text, column.repaired = spell.Repaired(text), true
		}
		return append(data, text...)
	case sqlite3.BLOB:
		blob := r.stmt.ColumnRawBlob(i)
		column.blobs = column.blobs || len(blob) > 0
		return append(data, blob...)
	default:
		return data
	}
}

func (r *rowReader) schema() source.Schema {
	names := make([]string, len(r.columns))
	for i := range names {
		names[i] = r.stmt.ColumnName(i)
	}
	schema := source.Schema{Columns: make([]source.Column, len(names)), OwnNulls: true}
	for i, column := range r.columns {
		described := &schema.Columns[i]
		// SQLite's names are distinct, and its keys refer to them exactly. Only the empty name needs another.
		if described.Name = names[i]; described.Name == "" {
			described.Name, described.Unnamed = fmt.Sprintf("column_%d", i+1), true
			for slices.Contains(names, described.Name) {
				described.Name += "_"
			}
		}
		if column.blobs {
			described.Hint = source.HintBinary
		} else if column.numbers && !column.texts {
			described.Hint = source.HintNumber
		} else if column.texts && !column.numbers {
			described.Hint = source.HintText
		}
		if column.repaired {
			schema.Warnings = append(schema.Warnings, fmt.Sprintf("column %q has text that is not UTF-8; its bad bytes were replaced", described.Name))
		}
	}
	return schema
}
