package xlsx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"

	"aurum/profile/source"
	"aurum/profile/source/internal/grid"
)

// eachRow visits the rows of a sheet, hidden ones too, with their numbers as Excel shows them, and then its merged cells.
func eachRow(e *elements, merged func(grid.Range), visit func(number int) error) error {
	number := 0
	return e.root(func() error {
		if e.name() == "mergeCells" {
			return e.each("mergeCell", func() error { merged(rangeOf(e.attr("ref"))); return nil })
		}
		if e.name() != "sheetData" {
			return nil
		}
		return e.each("row", func() error {
			number++
			if given, err := strconv.Atoi(e.attr("r")); err == nil && given > 0 {
				number = given
			}
			return visit(number)
		})
	})
}

// isEmpty reads a sheet up to its first value. One that cannot be read is not empty: scanning it gives the cause.
func (w *workbook) isEmpty(ctx context.Context, s sheet) bool {
	found := errors.New("found a value")
	var c cell
	return nil == w.read(ctx, s.part, MaxSheetBytes, func(e *elements) error {
		return eachRow(e, func(grid.Range) {}, func(int) error {
			return e.each("c", func() error {
				err := c.read(e)
				if err == nil && (c.uncalculated() || len(bytes.TrimSpace(c.value)) > 0) {
					return found
				}
				return err
			})
		})
	})
}

// rowReader reads the rows of one sheet as text. A merged range has its value in its first cell, as in a CSV export.
type rowReader struct {
	formatter
	cell        cell
	text        []byte
	spans       []source.Span
	cells       []string
	rows, width int64
	total       int64        // the text of all rows so far
	fractions   map[int]bool // the columns that store a number with a decimal point
	numbers     map[int]bool // the columns that store any number
	formulas    formulas
}

func (w *workbook) newRowReader(ctx context.Context) (*rowReader, error) {
	if w.formats == nil {
		styles, err := w.readStyles(ctx)
		if err != nil {
			return nil, err
		}
		shared, err := w.readStrings(ctx)
		if err != nil {
			return nil, err
		}
		w.formats = &formatter{shared, styles, w.from1904}
	}
	return &rowReader{formatter: *w.formats, fractions: map[int]bool{}, numbers: map[int]bool{}}, nil
}

// next returns the cells of the open row up to its last value. They last until the next call.
func (r *rowReader) next(e *elements, number int) ([]string, error) {
	r.text, r.spans, r.cells = r.text[:0], r.spans[:0], r.cells[:0]
	column := -1
	err := e.each("c", func() error {
		column++
		if given, ok := columnOf(e.attr("r")); ok {
			column = given
		}
		if err := r.addCell(e, column, number); err != nil {
			return fmt.Errorf("cell %s: %w", referenceOf(column, number), err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if r.total += int64(len(r.text)); r.total > MaxSheetBytes {
		return nil, fmt.Errorf("row %d: the sheet holds more than %d GiB of text", number, MaxSheetBytes>>30)
	}
	r.rows, r.width = r.rows+int64(min(len(r.spans), 1)), max(r.width, int64(len(r.spans)))
	if r.rows*r.width > MaxCells {
		return nil, fmt.Errorf("row %d: the sheet has more than %d cells, in %d columns; clear any stray values on its right", number, MaxCells, r.width)
	}
	text := string(r.text)
	for _, span := range r.spans {
		r.cells = append(r.cells, text[span.Start:span.End])
	}
	return r.cells, nil
}

func (r *rowReader) addCell(e *elements, column, row int) (err error) {
	if err := r.cell.read(e); err != nil {
		return err
	}
	r.formulas.count(&r.cell, column, row)
	start := len(r.text)
	switch r.text, err = r.appendCell(r.text, &r.cell); {
	case err != nil || len(r.text) == start:
		return err
	case column >= MaxColumns:
		return fmt.Errorf("the sheet has more than %d columns", MaxColumns)
	case len(r.text) > MaxRowBytes:
		return fmt.Errorf("the row is longer than %d MiB", MaxRowBytes>>20)
	}
	if r.cell.isNumber() {
		r.numbers[column] = true
	}
	if r.cell.isNumber() && r.styleOf(&r.cell).kind < calendarDate && bytes.IndexByte(r.text[start:], '.') >= 0 {
		r.fractions[column] = true
	}
	for len(r.spans) <= column {
		r.spans = append(r.spans, source.Span{})
	}
	r.spans[column] = source.Span{Start: uint32(start), End: uint32(len(r.text))}
	return nil
}

// formulas counts the formulas of a sheet, to tell whether their stored results can be trusted.
type formulas struct {
	all, zero, uncalculated int
	firstUncalculated       string
}

func (f *formulas) count(c *cell, column, row int) {
	if !c.formula {
		return
	}
	f.all++
	if string(c.value) == "0" {
		f.zero++
	}
	if c.uncalculated() {
		if f.uncalculated++; f.uncalculated == 1 {
			f.firstUncalculated = referenceOf(column, row)
		}
	}
}

// warnings knows two kinds of writers that cannot calculate: those that store nothing, and those that store zeros.
func (f *formulas) warnings(recalculates bool) []string {
	const advice = "open the workbook in a spreadsheet program, recalculate it and save it"
	switch {
	case f.uncalculated > 0:
		return []string{fmt.Sprintf("cell %s: a formula has no stored result, and was read as null (%d in the sheet); %s", f.firstUncalculated, f.uncalculated, advice)}
	case recalculates && f.all > 0 && f.zero == f.all:
		return []string{"the sheet's formulas seem never to have been calculated, and were read as zero; " + advice}
	}
	return nil
}
