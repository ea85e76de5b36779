package render

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"aurum/agent/wire"
)

const (
	columnListWidth = 56
	shownPatterns   = 2
	shownValues     = 5
	patternWidth    = 24
)

// Tables lists the catalog, and the notes on its sources. Unless expanded, it shows a family once.
func Tables(to io.Writer, answer *wire.Tables, expand bool) error {
	list := NewTable(to, Left("TABLE"), Left("SOURCE"), Right("ROWS"), Left("COLUMNS"), Left("CONTACT"), Left("STATE"), Left("NOTE"))
	tables, remarks := foldTables(answer.Results, expand)
	for i, t := range tables {
		name, columns := Names(answer.ShortNames).Table(t.Table)+remarks[i], runewidth.Truncate(strings.Join(t.Columns, ", "), columnListWidth, "…")
		if err := list.Row(name, origin(t.Table), cmp.Or(label(t.RowsWithheld, "withheld"), Count(t.Rows)), columns, t.Contact, state(t.Stale, t.Role), briefNote(t.Note)); err != nil {
			return err
		}
	}
	return cmp.Or(list.Flush(), sourceNotes(to, answer.SourceNotes))
}

// state says what to know of a table before using it.
func state(stale bool, role *wire.Role) string {
	if role == nil || role.Kind == "lookup" && role.Verdict == "" { // a lookup needs no care
		return label(stale, "stale")
	}
	return label(stale, "stale, ") + role.Text
}

// TablesCSV lists the catalog with full names.
func TablesCSV(to io.Writer, tables *wire.Tables) error {
	return csvOf(to, tables.Results, func(t wire.TableSummary) []string {
		return []string{t.Site, t.Source, t.Table.Table, label(!t.RowsWithheld, Exact(t.Rows)), strings.Join(t.Columns, ", "), strconv.FormatBool(t.Stale), t.Contact}
	}, "site", "source", "table", "rows", "columns", "stale", "contact")
}

// Files lists files that hold no table.
func Files(to io.Writer, files *wire.Files) error {
	return tableOf(to, files.Results, func(f wire.File) []string { return []string{f.File, f.Site + "/" + f.Source} }, Left("FILE"), Left("SOURCE"))
}

// FilesCSV lists files that hold no table.
func FilesCSV(to io.Writer, files *wire.Files) error {
	return csvOf(to, files.Results, func(f wire.File) []string { return []string{f.Site, f.Source, f.File} }, "site", "source", "file")
}

// Description lists a table's column profiles.
func Description(to io.Writer, description *wire.Description) error {
	table := description.Table
	title := table.FullName() + ": " + cmp.Or(label(table.RowsWithheld, "rows withheld"), Plural(table.Rows, "row")) +
		label(state(table.Stale, table.Role) != "", ", "+state(table.Stale, table.Role)) +
		label(table.Contact != "", ", contact "+table.Contact) + label(description.Comment != "", ". "+description.Comment)
	lines := []string{title}
	if description.ReadAt != nil {
		lines = append(lines, "Last read: "+description.ReadAt.Format(time.DateTime)+" UTC")
	}
	if description.StaleReason != "" {
		lines = append(lines, "Stale: "+description.StaleReason)
	}
	for _, doubt := range description.Doubts {
		lines = append(lines, "Doubt: "+doubt)
	}
	for _, left := range description.LeftOut {
		lines = append(lines, "Left out: "+left.Text)
	}
	if advice := description.AsOne; advice != nil {
		lines = append(lines, strings.Split(advice.Text+strings.ReplaceAll("\n"+advice.Settings, "\n", "\n    "), "\n")...)
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(to, Escape(line)); err != nil {
			return err
		}
	}
	if err := cmp.Or(writeNote(to, "On its source:", description.SourceNote), writeNote(to, "On the table:", table.Note)); err != nil {
		return err
	}
	cells := func(c wire.ColumnProfile) []string {
		if c.Withheld {
			return []string{c.Column.Column, c.Type, "", "", "", "withheld", c.Comment}
		}
		key := label(c.Unique, "unique")
		if c.PrimaryKey {
			key = "primary"
		}
		return []string{c.Column.Column, c.Type, Count(c.Nulls), Count(c.Distinct), key, likeness(c), c.Comment}
	}
	list := NewTable(to, Left("COLUMN"), Left("TYPE"), Right("NULLS"), Right("DISTINCT"), Left("KEY"), Left("LOOKS LIKE"), Left("COMMENT"))
	for _, column := range description.Results {
		if err := list.NotedRow(cells(column), append(commonest(column), columnNoteLines(column)...)); err != nil {
			return err
		}
	}
	return cmp.Or(list.Flush(), uniqueKeys(to, description.UniqueKeys))
}

func uniqueKeys(to io.Writer, keys [][]string) error {
	if len(keys) == 0 {
		return nil
	}
	lists := make([]string, len(keys))
	for i, key := range keys {
		lists[i] = "(" + strings.Join(key, ", ") + ")"
	}
	_, err := fmt.Fprintln(to, Escape("Declared unique: "+strings.Join(lists, ", ")))
	return err
}

// DescriptionCSV lists a table's column profiles with full names.
func DescriptionCSV(to io.Writer, description *wire.Description) error {
	return csvOf(to, description.Results, func(c wire.ColumnProfile) []string {
		if c.Withheld {
			return append(columnCells(c.Column), c.Type, "", "", "", "")
		}
		return append(columnCells(c.Column), c.Type, Exact(c.Rows), Exact(c.Nulls), Exact(c.Distinct), strconv.FormatBool(c.Unique))
	}, "site", "source", "table", "column", "type", "rows", "nulls", "distinct", "unique")
}

// likeness is a column's shapes and its range or, without either, its commonest patterns.
func likeness(column wire.ColumnProfile) string {
	var parts []string
	share := func(name string, percent int) string {
		return fmt.Sprintf("%s (%d%%%s)", name, percent, label(column.SharesOf != "rows", " of values"))
	}
	for _, shape := range column.Shapes {
		parts = append(parts, share(shape.Shape, shape.Percent))
	}
	if column.Range != nil {
		parts = append(parts, column.Range.Text)
	}
	if len(parts) == 0 {
		for _, pattern := range column.Patterns[:min(len(column.Patterns), shownPatterns)] {
			parts = append(parts, share(runewidth.Truncate(pattern.Pattern, patternWidth, "…"), pattern.Percent))
		}
	}
	return strings.Join(parts, ", ")
}

// commonest lists a few values of a column in which some repeat.
func commonest(column wire.ColumnProfile) []string {
	if len(column.Top) == 0 || column.Unique {
		return nil
	}
	return []string{"commonest: " + listOf(column.Top[:min(len(column.Top), shownValues)], ", ", func(found wire.Frequent) string {
		return runewidth.Truncate(found.Value, patternWidth, "…") + " (" + Count(found.Rows) + ")"
	})}
}
