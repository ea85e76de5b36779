package joinsql

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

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
	from, cell := readFiles(table, columns)
	if cell == nil {
		return "", "", fmt.Errorf("DuckDB's own readers take CSV, UTF-8 JSON and Parquet files, the first two also as .gz or .zst, and %s is none of these", table.ID)
	}
	selected := make([]string, len(columns))
	for i, column := range columns {
		sql, typed := cell(column)
		if column.Name == source.FileColumn && layout.Groups != nil {
			sql, typed = fmt.Sprintf("substr(%s, %d)", quote.Name(column.Name), utf8.RuneCountInString(table.Root+"/")+1), true
		}
		if !typed && !table.holdsLists(column) {
			sql = fromText(sql, column, table.Storage.Columns[column.Name])
		}
		if selected[i] = sql; sql != quote.Name(column.Name) {
			selected[i] += " AS " + quote.Name(column.Name)
		}
	}
	var extensions []string
	if scheme, _, remote := strings.Cut(table.File, "://"); remote {
		extensions = append(extensions, cmp.Or(storeExtensions[scheme], "azure"))
	}
	if layout.Format != "" {
		extensions = append(extensions, formatExtensions[layout.Format])
	}
	if !slices.Contains([]string{"", "utf-16", "latin-1"}, encodingOf(layout)) {
		extensions = append(extensions, "encodings")
	}
	if extensions != nil {
		note = "DuckDB needs its " + strings.Join(extensions, " and ") + " extension" + strings.Repeat("s", min(len(extensions)-1, 1))
		if strings.Contains(table.File, "://") {
			note += ", and credentials for " + table.Source()
		}
		note += "."
	}
	return "(\n  SELECT " + strings.Join(selected, ", ") + "\n  FROM " + from + "\n)", note, nil
}

var (
	storeExtensions  = map[string]string{"s3": "httpfs", "gs": "httpfs"}
	formatExtensions = map[string]string{source.DeltaLake: "delta", source.Iceberg: "iceberg"}
)

// readFiles returns what stands in FROM, and how a column is taken from it. That is nil for files that DuckDB cannot read.
func readFiles(table Table, columns []*catalog.Column) (from string, cell func(*catalog.Column) (sql string, typed bool)) {
	layout, typedCell := table.Storage.Layout, func(c *catalog.Column) (string, bool) { return parquetCell(table, c) }
	names, files := []string{table.File}, quote.Text(globMarks.Replace(table.File))
	switch {
	case layout.Format != "":
		return flattened(scanLog(table), columns), typedCell
	case layout.Parts != nil:
		names, files = layout.Parts, listOf(globMarks.Replace(table.File), layout.Parts, strings.Clone)
	case layout.Groups != nil:
		names = nil
		for _, group := range layout.Groups {
			names = append(names, group.Files...)
		}
		files = listOf(globMarks.Replace(table.Root), names, globMarks.Replace)
	}
	kind := cmp.Or(filetype.Of(names[0]), layout.Type)
	unreadable := func(name string) bool {
		plain, packing := filetype.CutCompression(name)
		return packing != filetype.Unknown && (kind == filetype.Parquet || name[len(plain):] != ".gz" && name[len(plain):] != ".zst")
	}
	switch {
	case table.Inside != "" || slices.ContainsFunc(names, unreadable):
	case layout.Separator != "":
		return readCSV(table, files), func(c *catalog.Column) (string, bool) { return csvCell(table, c), false }
	case (kind == filetype.JSON || kind == filetype.JSONLines) && layout.Encoding == "":
		return readJSON(table, files), func(c *catalog.Column) (string, bool) { return jsonCell(layout, c), false }
	case kind == filetype.Parquet:
		return flattened("read_parquet("+files+", union_by_name = true"+partOptions(table)+")", columns), typedCell
	}
	return "", nil
}

func listOf(folder string, names []string, escape func(string) string) string {
	return "[" + quote.List(names, func(name ...string) string { return quote.Text(folder + "/" + escape(name[0])) }) + "]"
}

// scanLog reads a Delta Lake table, or the version of an Iceberg table that was profiled: only a catalog knows a later one.
func scanLog(table Table) string {
	layout := table.Storage.Layout
	if layout.Format == source.DeltaLake {
		return "delta_scan(" + quote.Text(strings.TrimSuffix(table.Root+"/"+layout.Log, "/.")) + ")"
	}
	folder := strings.TrimSuffix(table.Root+"/"+path.Dir(path.Dir(layout.Log)), "/.")
	version, ending, _ := strings.Cut(path.Base(layout.Log), ".")
	options := ", version_name_format = '%s%s.metadata.json'"
	if strings.HasPrefix(ending, "gz.") {
		options += ", metadata_compression_codec = 'gzip'"
	}
	if !strings.HasSuffix(folder, "/"+layout.Origin) {
		options += ", allow_moved_paths = true"
	}
	return "iceberg_scan(" + quote.Text(folder) + ", version = " + quote.Text(version) + options + ")"
}

// encodingOf gives DuckDB's name for an encoding.
func encodingOf(layout source.Layout) string {
	if layout.Encoding == "utf-16le" {
		return "utf-16"
	}
	return strings.Replace(layout.Encoding, "windows-", "CP", 1)
}

// partOptions makes columns of text of the keys of partitions, and of the files' names.
func partOptions(table Table) string {
	layout, options := table.Storage.Layout, ""
	if _, named := table.Storage.Columns[source.FileColumn]; named && layout.Groups != nil {
		options = ", filename = " + quote.Text(source.FileColumn)
	} else if strings.Contains(firstPart(layout), "=") {
		return ", hive_partitioning = true, hive_types_autocast = false"
	}
	return options + ", hive_partitioning = false"
}

// firstPart is the folders of a table's first pattern or file.
func firstPart(layout source.Layout) string {
	if layout.Groups != nil {
		return path.Dir(layout.Groups[0].Files[0])
	}
	return strings.Join(layout.Parts, "/")
}

// readJSON gives each record as the column json.
func readJSON(table Table, files string) string {
	layout := table.Storage.Layout
	if layout.Records == nil {
		return "read_json_objects(" + files + ", format = 'auto'" + partOptions(table) + ")"
	}
	return fmt.Sprintf("(SELECT * REPLACE (unnest(json_extract(json, %s)) AS json)\n    FROM read_json_objects(%s, format = 'unstructured', maximum_object_size = %d%s))",
		quote.Text(jsonPath(layout.Records)+"[*]"), files, largestObject, partOptions(table))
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
	at := func(keys ...string) string { return "json ->> " + quote.Text(jsonPath(keys)) }
	steps := strings.Split(c.Name, ".")
	var cells []string
	if layout.Extended {
		under := func(keys ...string) string { return at(slices.Concat(steps, keys)...) }
		for _, wrapper := range extendedWrappers[c.Type] {
			cells = append(cells, under(wrapper))
		}
		if c.Type.Temporal() {
			millis := "TRY_CAST(coalesce(" + under("$date", "$numberLong") + ", " + under("$date") + ") AS BIGINT)"
			cells = append(cells, "CAST(epoch_ms("+millis+") AS VARCHAR)", under("$date"))
		}
	}
	if len(steps) > 1 {
		cells = append(cells, at(steps...))
	}
	if cells == nil {
		return "(" + at(c.Name) + ")"
	}
	return "coalesce(" + strings.Join(append(cells, at(c.Name)), ", ") + ")"
}

// extendedWrappers are the keys under which MongoDB's exports hold the values of a type.
var extendedWrappers = map[catalog.Type][]string{
	catalog.Text:    {"$oid", "$uuid"},
	catalog.Integer: {"$numberInt", "$numberLong", "$numberDouble", "$numberDecimal"},
	catalog.Number:  {"$numberInt", "$numberLong", "$numberDouble", "$numberDecimal"},
}

func isPartitionKey(layout source.Layout, name string) bool {
	return strings.Contains("/"+firstPart(layout), "/"+name+"=")
}

// flattened gives the fields of structs as columns, if any is wanted.
func flattened(from string, columns []*catalog.Column) string {
	if slices.ContainsFunc(columns, func(c *catalog.Column) bool { return strings.Contains(c.Name, ".") }) {
		// This names a nested field as Aurum does, and leaves alone a name that has a dot of its own.
		return `(SELECT unnest("row", recursive := true, keep_parent_names := true) FROM ` + from + ` AS "row")`
	}
	return from
}

func parquetCell(table Table, c *catalog.Column) (sql string, typed bool) {
	text := table.Storage.Columns[c.Name].AsText || isPartitionKey(table.Storage.Layout, c.Name)
	if tick := table.Storage.Layout.Ticks[c.Name]; tick > 0 && !table.holdsLists(c) {
		return fmt.Sprintf("CAST(to_microseconds(CAST(%s * %v AS BIGINT)) AS VARCHAR)", quote.Name(c.Name), float64(tick)/float64(time.Microsecond)), true
	}
	if sql = quote.Name(c.Name); !text && c.Type == catalog.Text && !table.holdsLists(c) {
		sql = "CAST(" + sql + " AS VARCHAR)" // such as a UUID
	} else if !text && c.Type == catalog.Timestamp {
		sql = "make_timestamp(epoch_us(" + sql + "))" // in UTC, whatever the session's zone
	}
	return sql, !text
}
