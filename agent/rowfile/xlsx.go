package rowfile

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"aurum/agent/wire"
	"aurum/profile/catalog"
)

// The widths of a column, in characters. The least shows a timestamp, which would otherwise be ####.
const (
	leastWidth, leastTimeWidth, mostWidth = 12, 24, 50
)

// Workbook writes xlsx as the rows come. Excelize would hold the whole file in memory, cut long cells and drop control characters.
// Rows beyond Excel's limit go on to further sheets, each with the header.
type Workbook struct {
	archive   *zip.Writer
	widths    map[string]int
	columns   []wire.SQLColumn
	letters   []string // of each column
	sheet     io.Writer
	sheets    int
	sheetRows int // the most that a sheet takes, with its header
	row       int // the last one written on this sheet
	total     int64
	line      []byte
}

// NewWorkbook starts a file. Widths may give the widths of columns by name.
func NewWorkbook(to io.Writer, widths map[string]int) *Workbook {
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, flate.BestSpeed) })
	return &Workbook{archive: archive, widths: widths, sheetRows: excelize.TotalRows}
}

// Columns starts the first sheet.
func (w *Workbook) Columns(columns []wire.SQLColumn) error {
	if len(columns) > excelize.MaxColumns {
		return LimitError(fmt.Sprintf("the result has %d columns, and a sheet holds %d: use CSV or Parquet", len(columns), excelize.MaxColumns))
	}
	w.columns = columns
	for i, column := range columns {
		if tooLong(column.Name) {
			return cellTooLong(fmt.Sprintf("the name of column %d", i+1))
		}
		letters, _ := excelize.ColumnNumberToName(i + 1) // it is within the limit
		w.letters = append(w.letters, letters)
	}
	return w.beginSheet()
}

// Row adds a row.
func (w *Workbook) Row(row []any) error {
	if w.row == w.sheetRows {
		if _, err := io.WriteString(w.sheet, sheetClosing); err != nil {
			return err
		}
		if err := w.beginSheet(); err != nil {
			return err
		}
	}
	w.total++
	w.beginRow()
	for i, value := range row {
		if value == nil {
			continue
		}
		cell := cellOf(value, w.columns[i].Type)
		if tooLong(cell.value) {
			return cellTooLong(fmt.Sprintf("row %d of the column %q", w.total, w.columns[i].Name))
		}
		w.addCell(i, cell)
	}
	return w.endRow()
}

func cellTooLong(place string) error {
	return LimitError(fmt.Sprintf("%s is longer than the %d characters that a cell of xlsx holds: shorten it, or use CSV or Parquet", place, excelize.TotalCellChars))
}

func (w *Workbook) beginSheet() (err error) {
	w.sheets, w.row = w.sheets+1, 0
	if w.sheet, err = w.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", w.sheets)); err != nil {
		return err
	}
	head := []byte(sheetOpening + "<cols>")
	for i, column := range w.columns {
		width := max(w.widths[column.Name], min(utf8.RuneCountInString(column.Name)+2, mostWidth), leastWidth)
		if declaredKinds[catalog.Type(column.Type)] == timestamp {
			width = max(width, leastTimeWidth)
		}
		head = fmt.Appendf(head, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
	}
	if _, err := w.sheet.Write(append(head, "</cols><sheetData>"...)); err != nil {
		return err
	}
	w.beginRow()
	for i, column := range w.columns {
		w.addCell(i, sheetCell{textCell, headerStyle, column.Name})
	}
	return w.endRow()
}

func (w *Workbook) beginRow() {
	w.row++
	w.line = append(strconv.AppendInt(append(w.line[:0], `<row r="`...), int64(w.row), 10), `">`...)
}

func (w *Workbook) addCell(column int, cell sheetCell) {
	w.line = strconv.AppendInt(append(append(w.line, `<c r="`...), w.letters[column]...), int64(w.row), 10)
	w.line = cell.appendTo(append(w.line, '"'))
}

func (w *Workbook) endRow() error {
	w.line = append(w.line, "</row>"...)
	_, err := w.sheet.Write(w.line)
	return err
}

// Flush ends the last sheet, and writes the parts that list the sheets.
func (w *Workbook) Flush() error {
	if _, err := io.WriteString(w.sheet, sheetClosing); err != nil {
		return err
	}
	each := func(pattern string) string {
		var list strings.Builder
		for n := range w.sheets {
			fmt.Fprintf(&list, pattern, n+1)
		}
		return list.String()
	}
	for _, part := range [][2]string{
		{"[Content_Types].xml", fmt.Sprintf(contentTypes, each(sheetContentType))},
		{"_rels/.rels", packageRelations},
		{"xl/workbook.xml", fmt.Sprintf(workbookPart, each(sheetEntry))},
		{"xl/_rels/workbook.xml.rels", fmt.Sprintf(workbookRelations, each(sheetRelation))},
		{"xl/styles.xml", stylesPart},
	} {
		file, err := w.archive.Create(part[0])
		if err != nil {
			return err
		}
		if _, err := io.WriteString(file, part[1]); err != nil {
			return err
		}
	}
	return w.archive.Close()
}

// Close has nothing to release.
func (w *Workbook) Close() error { return nil }
