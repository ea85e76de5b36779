// Package dictionary reads and writes the spreadsheets in which people describe their tables.
package dictionary

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile/names"
	"aurum/profile/source"
	"aurum/profile/source/registry"
)

const (
	// MaxRows bounds one file.
	MaxRows = 1_000_000
	// maxTitleRows may stand above the header.
	maxTitleRows = 20
	// metaPrefix starts the heading of a key of metadata.
	metaPrefix = "meta:"
)

// part is what a column of the file holds.
type part int

const (
	site part = iota
	sourceName
	schema
	table
	column
	description
	tableDescription
	owner
	tags
	version
	comment
	dataType
	parts
)

// headings lists what people call each part, in small letters without spaces. The first that a file has is taken.
var headings = [parts][]string{
	site:             {"site"},
	sourceName:       {"source"},
	schema:           {"schema", "schemaname", "tableschema"},
	table:            {"table", "tablename", "physicaltable", "entity", "entityname", "dataset", "datasetname", "model", "view", "file", "filename", "object", "objectname"},
	column:           {"column", "columnname", "physicalcolumn", "field", "fieldname", "attribute", "attributename", "variable", "variablename", "dataelement", "name"},
	description:      {"description", "columndescription", "fielddescription", "definition", "businessdefinition", "meaning", "desc", "note", "notes", "comment", "comments", "columncomment", "remarks", "label"},
	tableDescription: {"tabledescription", "tablecomment", "tabledefinition"},
	owner:            {"owner", "dataowner", "businessowner", "steward", "datasteward", "owners"},
	tags:             {"tags", "tag", "labels", "keywords"},
	version:          {"noteversion"},
	comment:          {"databasecomment"},
	dataType:         {"type", "datatype"},
}

// header places the parts in a sheet. A part that it lacks is at -1.
type header struct {
	at      [parts]int
	keys    map[string]int
	ignored []string
}

func readHeader(cells []string) (h header, isHeader bool) {
	folded := make([]string, len(cells))
	for i, cell := range cells {
		folded[i] = strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, cell)
	}
	for p, known := range headings {
		h.at[p] = -1
		for i := 0; i < len(known) && h.at[p] < 0; i++ {
			h.at[p] = slices.Index(folded, known[i])
		}
	}
	h.keys = map[string]int{}
	for i, cell := range cells {
		if strings.HasPrefix(strings.ToLower(cell), metaPrefix) {
			h.keys[strings.TrimSpace(cell[len(metaPrefix):])] = i
		} else if cell != "" && !slices.Contains(h.at[:], i) {
			h.ignored = append(h.ignored, cell)
		}
	}
	says := max(h.at[description], h.at[tableDescription], h.at[owner], h.at[tags]) >= 0 || len(h.keys) > 0
	return h, says && max(h.at[table], h.at[column]) >= 0
}

// Read returns the rows of every sheet that has a header, and warns of the sheets and columns that it leaves out.
func Read(ctx context.Context, path string) (rows []wire.DictionaryRow, warnings []string, _ error) {
	if info, err := os.Stat(path); err != nil {
		return nil, nil, err
	} else if info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a folder: name a CSV or xlsx file", path)
	}
	// A dictionary is all text, so only its words can tell the header.
	file, err := registry.Open(config.Source{Path: path, Reading: config.Reading{Header: new(false)}}, registry.Options{})
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	listing, err := file.List(ctx)
	if err == nil && len(listing.Problems) > 0 {
		err = listing.Problems[0].Err
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	found := false
	for _, sheet := range listing.Tables {
		cells, err := cellsOf(ctx, file, sheet)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", sheet.Name, err)
		}
		at := slices.IndexFunc(cells[:min(len(cells), maxTitleRows+1)], func(row []string) bool {
			_, isHeader := readHeader(row)
			return isHeader
		})
		if at < 0 {
			warnings = append(warnings, sheet.Name+" has no header of a dictionary, and is left out")
			continue
		}
		h, _ := readHeader(cells[at])
		if found, rows = true, append(rows, h.rows(cells[at:], names.TableStem(sheet.Name))...); h.ignored != nil {
			warning := fmt.Sprintf("the columns %q are left out; to keep one as metadata, start its heading with %q", h.ignored, metaPrefix)
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	if !found {
		return nil, nil, fmt.Errorf("%s is no dictionary: it should be a CSV or xlsx file with the headings Table, Column and Description", path)
	}
	return rows, warnings, nil
}

func cellsOf(ctx context.Context, file source.Source, sheet source.Table) (cells [][]string, _ error) {
	_, err := file.Scan(ctx, sheet, source.ScanOptions{}, func(batch *source.Batch) error {
		defer batch.Release()
		for row := range batch.Rows {
			texts := make([]string, batch.Width)
			for i := range texts {
				texts[i] = strings.TrimSpace(unguard(string(batch.Cell(row, i))))
			}
			cells = append(cells, texts)
		}
		if len(cells) > MaxRows {
			return fmt.Errorf("it has more than %d rows: split it", MaxRows)
		}
		return nil
	})
	return cells, err
}

// formula is text that a spreadsheet would run, and text that looks as if it had been guarded against that.
var formula = regexp.MustCompile(`^'*\s*[=+\-@]`)

func unguard(cell string) string {
	if formula.MatchString(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// rows reads a sheet from its header on. Without a column of tables, the sheet's name is the table's.
func (h header) rows(cells [][]string, sheet string) (rows []wire.DictionaryRow) {
	var above wire.DictionaryRow
	var aboveSchema string
	for _, texts := range cells[1:] {
		at := func(i int) string {
			if i < 0 || i >= len(texts) {
				return ""
			}
			return texts[i]
		}
		cell := func(p part) string { return at(h.at[p]) }
		if strings.Join(texts, "") == "" || slices.Equal(texts, cells[0]) {
			continue
		}
		row := wire.DictionaryRow{Site: cell(site), Source: cell(sourceName), Table: cell(table), Column: cell(column)}
		aboveSchema = cmp.Or(cell(schema), aboveSchema)
		switch {
		case row.Table != "" && aboveSchema != "":
			row.Table = source.JoinName(aboveSchema, row.Table)
		case h.at[table] < 0 && !strings.ContainsAny(row.Column, ".:"):
			row.Table = sheet
		case row.Table == "" && row.Column != "" && h.at[table] >= 0: // people name a table once, above its columns
			row.Site, row.Source, row.Table = cmp.Or(row.Site, above.Site), cmp.Or(row.Source, above.Source), above.Table
		}
		above, row.Description = row, cell(description)
		if text := cell(tableDescription); text != "" && row.Column != "" {
			rows = append(rows, wire.DictionaryRow{Site: row.Site, Source: row.Source, Table: row.Table, Description: text})
		} else if row.Column == "" {
			row.Description = cmp.Or(text, row.Description)
		}
		row.Owner, row.Tags, row.Version, row.Metadata = cell(owner), cell(tags), cell(version), map[string]string{}
		for key, i := range h.keys {
			row.Metadata[key] = at(i)
		}
		// An export from which a column was deleted says nothing of that part, so it can only add.
		if min(h.at[description], h.at[owner], h.at[tags]) < 0 {
			row.Version = ""
		}
		rows = append(rows, row)
	}
	return rows
}
