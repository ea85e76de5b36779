package xlsx

import (
	"context"
	"strconv"
	"strings"
	"unicode"

	"aurum/profile/source/internal/grid"
)

// eachTable visits the tables that a sheet declares, as many as a grid is split into.
func (w *workbook) eachTable(ctx context.Context, s sheet, visit func(grid.Declared)) error {
	relationships, err := w.relationships(ctx, s.part)
	count := 0
	for _, related := range relationships {
		if related.kind != "table" || !w.has(related.part) || err != nil || count == grid.MaxTables {
			continue
		}
		count++
		err = w.read(ctx, related.part, MaxIndexBytes, func(e *elements) error {
			if err := e.openRoot(); err != nil {
				return err
			}
			totals, _ := strconv.Atoi(e.attr("totalsRowCount")) // absent without any
			visit(grid.Declared{Range: rangeOf(e.attr("ref")), Totals: totals})
			return nil
		})
	}
	return err
}

// rangeOf reads a reference such as B3:D9. A bad one covers no row.
func rangeOf(reference string) (cells grid.Range) {
	corner := func(text string) (column, row int) {
		column, _ = columnOf(text)
		row, _ = strconv.Atoi(strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }))
		return column, row
	}
	first, last, _ := strings.Cut(reference, ":")
	cells.Left, cells.Top = corner(first)
	cells.Right, cells.Bottom = corner(last)
	return cells
}
