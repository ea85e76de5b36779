package sql

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/catalog"
	"aurum/profile/values"
)

// declaredTypes give each type the affinity that it needs, and tell the types of a result's columns apart.
var declaredTypes = map[catalog.Type]string{
	catalog.Integer:   "INTEGER",
	catalog.Number:    "REAL",
	catalog.Text:      "TEXT",
	catalog.Date:      "DATE_TEXT",
	catalog.Timestamp: "TIMESTAMP_TEXT",
	catalog.Boolean:   "BOOLEAN",
	catalog.Binary:    "BLOB",
}

func typeDeclaredAs(declared string) catalog.Type {
	for t, name := range declaredTypes {
		if name == declared {
			return t
		}
	}
	return ""
}

// foldedCollation disregards letter case and outer spaces, as a profile does.
const foldedCollation = "folded"

func compareFolded() func(a, b []byte) int {
	var left, right values.Normalizer
	return func(a, b []byte) int { return bytes.Compare(left.Fold(a), right.Fold(b)) }
}

// digitsCollation orders integers that are held as text.
const digitsCollation = "digits"

// setCell gives SQLite a cell that is not null. One that does not fit its column's type stays text.
// A view's computed column has no type, and holds numbers where they are spelt as SQL would spell them.
func setCell(ctx sqlite3.Context, cell []byte, t catalog.Type) {
	if t == catalog.Integer || t == "" {
		if n, err := strconv.ParseInt(string(cell), 10, 64); err == nil && (t != "" || strconv.FormatInt(n, 10) == string(cell)) {
			ctx.ResultInt64(n)
			return
		}
	}
	if t == catalog.Number || (t == catalog.Integer || t == "") && bytes.ContainsRune(cell, '.') {
		if f, err := strconv.ParseFloat(string(cell), 64); err == nil {
			ctx.ResultFloat(f)
			return
		}
	}
	switch {
	case t == catalog.Boolean && (string(cell) == "true" || string(cell) == "false"):
		ctx.ResultBool(string(cell) == "true")
	case t == catalog.Binary, t == catalog.Integer && isWideInteger(cell): // SQLite would round it as text, but leaves bytes alone
		ctx.ResultBlob(cell)
	default:
		ctx.ResultRawText(cell)
	}
}

// isWideInteger reports whether cell spells an integer that 64 bits cannot hold.
func isWideInteger(cell []byte) bool {
	_, err := strconv.ParseInt(string(cell), 10, 64)
	return errors.Is(err, strconv.ErrRange) && len(bytes.TrimLeft(cell, "-0123456789")) == 0
}

func resultValue(stmt *sqlite3.Stmt, column int, t catalog.Type) any {
	switch stmt.ColumnType(column) {
	case sqlite3.INTEGER:
		n := stmt.ColumnInt64(column)
		if t == catalog.Boolean && (n == 0 || n == 1) {
			return n == 1
		}
		return n
	case sqlite3.FLOAT:
		return stmt.ColumnFloat(column)
	case sqlite3.TEXT:
		return stmt.ColumnText(column)
	case sqlite3.BLOB:
		blob := stmt.ColumnBlob(column, []byte{})
		if t == catalog.Integer && isWideInteger(blob) {
			return string(blob)
		}
		return blob
	default:
		return nil
	}
}
