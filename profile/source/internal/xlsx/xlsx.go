// Package xlsx reads Excel workbooks: each worksheet with values is a table.
//
// It walks the sheets' XML itself. The row iterator of excelize returns a raw value without its cell's type or style,
// so that a date cannot be told from a number; it also unpacks sheets to memory or to temporary files first, and
// takes broken XML for the end of a sheet.
package xlsx

import (
	"context"
	"errors"
	"slices"

	"aurum/config"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/grid"
)

// Limits on one workbook.
const (
	MaxSheets        = 10_000
	MaxColumns       = 16_384  // as in Excel
	MaxCells         = 1 << 30 // a sheet's rows times its columns
	MaxCellBytes     = 16 << 20
	MaxRowBytes      = 64 << 20
	MaxSheetBytes    = 16 << 30  // the unpacked XML of a sheet or of the shared strings, and a sheet's text
	MaxIndexBytes    = 256 << 20 // the unpacked XML of any other part
	MaxSharedStrings = 32_000_000
	MaxSharedBytes   = 512 << 20
	MaxStyles        = 1 << 20
	MaxDepth         = 100
	// A part of more than FreeExpansionBytes may be at most MaxExpansion times its packed size.
	MaxExpansion       = 500
	FreeExpansionBytes = 64 << 20
)

// Format returns the format of workbooks. It claims the binary kinds too, to tell their owners what to do.
func Format(reading config.Reading) files.Format {
	return files.Format{
		Extensions: filetype.Endings(filetype.Excel),
		Recognise: func(file *files.File) bool {
			a, err := openArchive(file, file.Size)
			return err == nil && a.has(usualWorkbookPart)
		},
		Tables: tables,
		Scan: func(ctx context.Context, file *files.File, table string, options files.ScanOptions, emit source.Emit) (source.Schema, error) {
			book, err := files.Keep(file, func() (*workbook, error) { return openWorkbook(ctx, file, file.Size) })
			if err != nil {
				return source.Schema{}, err
			}
			at := slices.IndexFunc(book.sheets, func(s sheet) bool { return s.name == table })
			if at < 0 {
				return source.Schema{}, errors.New("the workbook has no such sheet")
			}
			if len(book.sheets) == 1 {
				file.Forget()
			}
			return book.scan(ctx, book.sheets[at], reading, options, emit)
		},
	}
}

func tables(ctx context.Context, file *files.File) ([]source.Table, error) {
	book, err := openWorkbook(ctx, file, file.Size)
	if err != nil {
		return nil, err
	}
	var tables []source.Table
	for _, s := range book.sheets {
		if book.isEmpty(ctx, s) {
			continue
		}
		table := source.Table{Name: s.name}
		if part := book.parts[s.part]; part != nil {
			table.Bytes = int64(min(part.CompressedSize64, uint64(file.Size)))
		}
		tables = append(tables, table)
	}
	return tables, ctx.Err()
}

func (w *workbook) scan(ctx context.Context, s sheet, reading config.Reading, options files.ScanOptions, emit source.Emit) (source.Schema, error) {
	rows, err := w.newRowReader(ctx)
	if err != nil {
		return source.Schema{}, err
	}
	table, last := grid.New(reading, options, emit), 0
	if err := w.eachTable(ctx, s, table.Declare); err != nil {
		return source.Schema{}, err
	}
	err = w.read(ctx, s.part, MaxSheetBytes, func(e *elements) error {
		return eachRow(e, table.Merge, func(number int) error {
			cells, err := rows.next(e, number)
			if err != nil || len(cells) == 0 {
				return err
			}
			// Every row counts towards skip_lines. Below those, one empty row stands for a gap of any height.
			for range min(number-last-1, max(reading.SkipLines-last, 0)+1) {
				if err := table.AddRow(ctx, number, nil); err != nil {
					return err
				}
			}
			last = max(last, number)
			return table.AddRow(ctx, number, cells)
		})
	})
	if err != nil {
		return source.Schema{}, err
	}
	schema, err := table.Finish(ctx)
	// A sheet of nothing but errors or empty formulas is a table without columns.
	if err != nil && (!errors.Is(err, grid.ErrEmpty) || reading.SkipLines > 0) {
		return source.Schema{}, err
	}
	for i := range schema.Columns {
		if column := table.FirstColumn() + i; rows.fractions[column] {
			schema.Columns[i].Hint = source.HintNumber
		} else if !rows.numbers[column] {
			schema.Columns[i].Hint = source.HintText
		}
	}
	schema.Warnings = append(schema.Warnings, rows.formulas.warnings(w.recalculates)...)
	return schema, nil
}
