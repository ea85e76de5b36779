package dictionary

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"

	"aurum/agent/rowfile"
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

// WriteXLSX writes a workbook, all of it text.
func WriteXLSX(to io.Writer, rows []wire.DictionaryRow) error {
	const nameWidth, textWidth = 20, 60
	cells := grid(rows)
	book := rowfile.NewWorkbook(to, map[string]int{"Table": nameWidth, "Column": nameWidth, "Description": textWidth})
	var columns []wire.SQLColumn
	for _, heading := range cells[0] {
		columns = append(columns, wire.SQLColumn{Name: heading})
	}
	if err := book.Columns(columns); err != nil {
		return err
	}
	for _, texts := range cells[1:] {
		values := make([]any, len(texts))
		for at, text := range texts {
			if values[at] = text; unguard(text) != text {
				values[at] = "'" + text
			}
		}
		if err := book.Row(values); err != nil {
			return err
		}
	}
	return book.Flush()
}
