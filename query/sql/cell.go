package sql

import (
	"math"
	"strconv"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// Deliver gives a sink the first rows of a batch as if a statement had selected them, for rows that do not pass the engine.
// It returns how many the sink took.
func Deliver(batch *source.Batch, rows int, columns []Column, sink Sink) (int, error) {
	data, values := string(batch.Data), make([]any, len(columns)) // the cells share this one copy
	for row := range rows {
		for i, span := range batch.Cells[row*batch.Width:][:len(columns)] {
			if values[i] = nil; span.End > span.Start || batch.IsEmptyText(row, i) {
				values[i] = valueOf(data[span.Start:span.End], columns[i].Type)
			}
		}
		if err := sink.Row(values); err != nil {
			return row, err
		}
	}
	return rows, nil
}

// valueOf is what setCell and resultValue make of a cell between them.
func valueOf(cell string, t catalog.Type) any {
	switch {
	case t == catalog.Binary:
		return []byte(cell)
	case t == catalog.Boolean && (cell == "true" || cell == "false"):
		return cell == "true"
	case t == catalog.Integer:
		if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
			return n
		}
	}
	if t == catalog.Number || t == catalog.Integer && strings.Contains(cell, ".") {
		if f, err := strconv.ParseFloat(cell, 64); err == nil && math.IsNaN(f) {
			return nil
		} else if err == nil {
			return f
		}
	}
	return cell
}
