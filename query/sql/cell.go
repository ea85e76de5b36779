package sql

import (
	"bytes"
	"math"
	"strconv"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// ValueOf returns what a Sink gets when a statement selects a cell of a table's column, for rows that do not pass the engine.
func ValueOf(batch *source.Batch, row, column int, t catalog.Type) any {
	cell := batch.Cell(row, column)
	switch {
	case len(cell) == 0 && !batch.IsEmptyText(row, column):
		return nil
	case t == catalog.Binary:
		return append([]byte{}, cell...)
	case t == catalog.Boolean && (string(cell) == "true" || string(cell) == "false"):
		return cell[0] == 't'
	case t == catalog.Integer:
		if n, err := strconv.ParseInt(string(cell), 10, 64); err == nil {
			return n
		}
	}
	if t == catalog.Number || t == catalog.Integer && bytes.ContainsRune(cell, '.') {
		if f, err := strconv.ParseFloat(string(cell), 64); err == nil && math.IsNaN(f) {
			return nil
		} else if err == nil {
			return f
		}
	}
	return string(cell)
}
