package joinsql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/quote"
)

// largestObject lets DuckDB read a JSON file that is one object around its rows.
const largestObject = 1 << 30

var globMarks = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

func isFile(name string) bool { return filetype.Of(name) != filetype.Unknown }

// inDuckDB reads a file as Aurum did. It tells DuckDB all that the profile found, as its own guesses may differ.
func inDuckDB(table Table, columns []*catalog.Column) (relation, note string, err error) {
	switch table.Kind {
	case InFiles:
	case OfAnotherSite:
		return "", "", fmt.Errorf("DuckDB reads this site's files, and %s is at another site", table.ID)
	default:
		return "", "", fmt.Errorf("DuckDB reads files, and %s is a database", table.Source())
	}
	layout := table.Storage.Layout
	if layout.Peculiar != "" {
		return "", "", fmt.Errorf("DuckDB cannot read %s as Aurum does, as %s", table.ID, layout.Peculiar)
	}
	name, files := table.File, quote.Text(globMarks.Replace(table.File))
	if layout.Parts != nil {
		name = layout.Parts[0]
		files = "[" + quote.List(layout.Parts, func(part ...string) string { return quote.Text(globMarks.Replace(table.File) + "/" + part[0]) }) + "]"
	}
	plain, packing := filetype.CutCompression(name)
	kind, packed := filetype.Of(name), name[len(plain):]
	var from string
	var cell func(*catalog.Column) (sql string, typed bool)
	switch {
	case table.Inside != "" || packing != filetype.Unknown && (kind == filetype.Parquet || packed != ".gz" && packed != ".zst"):
	case layout.Separator != "":
		from, cell = readCSV(table, files), func(c *catalog.Column) (string, bool) { return csvCell(table, c), false }
	case (kind == filetype.JSON || kind == filetype.JSONLines) && layout.Encoding == "":
		from, cell = readJSON(layout, files), func(c *catalog.Column) (string, bool) { return jsonCell(layout, c), false }
	case kind == filetype.Parquet:
		from, cell = readParquet(layout, files, columns), func(c *catalog.Column) (string, bool) { return parquetCell(table, c) }
	}
	if cell == nil {
		return "", "", fmt.Errorf("DuckDB's own readers take CSV, UTF-8 JSON and Parquet files, the first two also as .gz or .zst, and %s is none of these", table.ID)
	}
	selected := make([]string, len(columns))
	for i, column := range columns {
		sql, typed := cell(column)
		if !typed && !table.holdsLists(column) {
			sql = fromText(sql, column, table.Storage.Columns[column.Name])
		}
		if selected[i] = sql; sql != quote.Name(column.Name) {
			selected[i] += " AS " + quote.Name(column.Name)
		}
	}
	switch {
	case strings.HasPrefix(table.File, "s3://"):
		note = "DuckDB needs its httpfs extension, and credentials for " + table.Source() + "."
	case !slices.Contains([]string{"", "utf-16", "latin-1"}, encodingOf(layout)):
		note = "DuckDB needs its encodings extension to read " + layout.Encoding + "."
	}
	return "(\n  SELECT " + strings.Join(selected, ", ") + "\n  FROM " + from + "\n)", note, nil
}

// encodingOf gives DuckDB's name for an encoding.
func encodingOf(layout source.Layout) string {
	if layout.Encoding == "utf-16le" {
		return "utf-16"
	}
	return strings.Replace(layout.Encoding, "windows-", "CP", 1)
}

// partOptions makes the keys of partitions columns of text.
func partOptions(layout source.Layout) string {
	if layout.Parts == nil {
		return ", hive_partitioning = false"
	}
	return ", hive_partitioning = " + fmt.Sprint(strings.Contains(layout.Parts[0], "=")) + ", hive_types_autocast = false"
}

// readCSV reads every cell as text. A single file's columns are named by position, as Aurum may have renamed them.
func readCSV(table Table, files string) string {
	layout, escape := table.Storage.Layout, table.Storage.Layout.Quote
	if layout.Backslash {
		escape = `\`
	}
	nulls := []string{"", "NULL", "null", `\N`, "NaN", "N/A", "#N/A", "NA"}
	names := make([]string, layout.Width)
	for _, column := range table.Columns {
		stored := table.Storage.Columns[column.Name]
		if stored.Position < len(names) {
			names[stored.Position] = column.Name
		}
		if stored.KeepsNA {
			nulls = slices.DeleteFunc(nulls, func(marker string) bool { return marker == "NA" })
		}
	}
	for _, marker := range nulls {
		if layout.Padded {
			nulls = append(nulls, " "+marker)
		}
	}
	options := fmt.Sprintf("delim = %s, quote = %s, escape = %s, skip = %d, header = %t, null_padding = true, strict_mode = false, parallel = false,\n    nullstr = [%s]",
		separatorOf(layout), quote.Text(layout.Quote), quote.Text(escape), layout.Skip, layout.Header, quote.List(nulls, func(text ...string) string { return quote.Text(text[0]) }))
	if encoding := encodingOf(layout); encoding != "" {
		options += ", encoding = " + quote.Text(encoding)
	}
	if options += partOptions(layout); layout.Parts != nil && layout.Header {
		return "read_csv(" + files + ", " + options + ", all_varchar = true, union_by_name = true)"
	}
	for i, name := range names {
		// A column that is not shown keeps its name to itself.
		names[i] = quote.Text(cmp.Or(name, fmt.Sprintf("unused column %d", i+1))) + ": 'VARCHAR'"
	}
	return "read_csv(" + files + ", " + options + ", auto_detect = false,\n    columns = {" + strings.Join(names, ", ") + "})"
}

func csvCell(table Table, c *catalog.Column) string {
	if table.Storage.Layout.Padded && table.Storage.Columns[c.Name].Position > 0 {
		return "ltrim(" + quote.Name(c.Name) + ", ' ')"
	}
	return quote.Name(c.Name)
}

func separatorOf(layout source.Layout) string {
	if layout.Separator[0] < ' ' {
		return fmt.Sprintf("chr(%d)", layout.Separator[0])
	}
	return quote.Text(layout.Separator)
}

// readJSON gives each record as the column json.
func readJSON(layout source.Layout, files string) string {
	if layout.Records == nil {
		return "read_json_objects(" + files + ", format = 'auto'" + partOptions(layout) + ")"
	}
	return fmt.Sprintf("(SELECT * REPLACE (unnest(json_extract(json, %s)) AS json)\n    FROM read_json_objects(%s, format = 'unstructured', maximum_object_size = %d%s))",
		quote.Text(jsonPath(layout.Records)+"[*]"), files, largestObject, partOptions(layout))
}

func jsonPath(keys []string) string {
	path := "$"
	for _, key := range keys {
		path += `."` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(key) + `"`
	}
	return path
}

// jsonCell takes a dot in a name either way: as a step down, or as a part of a key.
func jsonCell(layout source.Layout, c *catalog.Column) string {
	if isPartitionKey(layout, c.Name) {
		return quote.Name(c.Name)
	}
	cell := "json ->> " + quote.Text(jsonPath([]string{c.Name}))
	if steps := strings.Split(c.Name, "."); len(steps) > 1 {
		return "coalesce(json ->> " + quote.Text(jsonPath(steps)) + ", " + cell + ")"
	}
	return "(" + cell + ")"
}

func isPartitionKey(layout source.Layout, name string) bool {
	return slices.ContainsFunc(layout.Parts, func(part string) bool { return strings.Contains("/"+part, "/"+name+"=*/") })
}

func readParquet(layout source.Layout, files string, columns []*catalog.Column) string {
	from := "read_parquet(" + files + ", union_by_name = true" + partOptions(layout) + ")"
	if slices.ContainsFunc(columns, func(c *catalog.Column) bool { return strings.Contains(c.Name, ".") }) {
		// This names a nested field as Aurum does, and leaves alone a name that has a dot of its own.
		return `(SELECT unnest("row", recursive := true, keep_parent_names := true) FROM ` + from + ` AS "row")`
	}
	return from
}

func parquetCell(table Table, c *catalog.Column) (sql string, typed bool) {
	text := table.Storage.Columns[c.Name].AsText || isPartitionKey(table.Storage.Layout, c.Name)
	if sql = quote.Name(c.Name); !text && c.Type == catalog.Text && !table.holdsLists(c) {
		sql = "CAST(" + sql + " AS VARCHAR)" // such as a UUID
	} else if !text && c.Type == catalog.Timestamp {
		sql = "make_timestamp(epoch_us(" + sql + "))" // in UTC, whatever the session's zone
	}
	return sql, !text
}
