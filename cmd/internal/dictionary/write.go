package dictionary

import (
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"aurum/agent/wire"
)

// grid returns the header and the rows.
func grid(rows []wire.DictionaryRow) [][]string {
	used := map[string]string{}
	for _, row := range rows {
		maps.Copy(used, row.Metadata)
	}
	keys := slices.Sorted(maps.Keys(used))
	cells := [][]string{{"Site", "Source", "Table", "Column", "Type", "Description", "Owner", "Tags"}}
	for _, key := range keys {
		cells[0] = append(cells[0], metaPrefix+key)
	}
	cells[0] = append(cells[0], "Database comment", "Note version")
	for _, row := range rows {
		texts := []string{row.Site, row.Source, row.Table, row.Column, row.Type, row.Description, row.Owner, row.Tags}
		for _, key := range keys {
			texts = append(texts, row.Metadata[key])
		}
		cells = append(cells, append(texts, row.Comment, row.Version))
	}
	return cells
}

// WriteCSV puts an apostrophe before text that a spreadsheet would run. Read takes it off again.
func WriteCSV(to io.Writer, rows []wire.DictionaryRow) error {
	cells := grid(rows)
	for _, texts := range cells {
		for i, text := range texts {
			if formula.MatchString(text) {
				texts[i] = "'" + text
			}
		}
	}
	return csv.NewWriter(to).WriteAll(cells)
}

// WriteXLSX writes a workbook of one sheet, all of it text.
func WriteXLSX(to io.Writer, rows []wire.DictionaryRow) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	const nameWidth, textWidth = 20, 60
	err = cmp.Or(sheet.SetColWidth(3, 4, nameWidth), sheet.SetColWidth(6, 6, textWidth),
		sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	for i, texts := range grid(rows) {
		values := make([]any, len(texts))
		for at, text := range texts {
			if values[at] = text; unguard(text) != text {
				values[at] = "'" + text
			}
		}
		err = cmp.Or(err, sheet.SetRow("A"+strconv.Itoa(i+1), values))
	}
	if err := cmp.Or(err, sheet.Flush()); err != nil {
		return err
	}
	return book.Write(to)
}
