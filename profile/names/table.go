package names

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

var fileExtensions = []string{
	".csv", ".tsv", ".psv", ".tab", ".txt", ".dat", ".json", ".jsonl", ".ndjson", ".parquet", ".avro", ".xlsx",
	".db", ".sqlite", ".sqlite3", ".gz", ".zst", ".bz2", ".xz",
}

// TableStem returns a table's own name, without folder, schema, enclosing file or extension.
func TableStem(table string) string {
	if file, inner, ok := strings.Cut(table, "#"); ok && inner != "" && withoutExtensions(file) != file {
		return inner
	}
	base := table[strings.LastIndexByte(table, '/')+1:]
	stem := withoutExtensions(base)
	last := stem[strings.LastIndexByte(stem, '.')+1:]
	// In a file's name, a last part with digits is a date or a version: sales.2024.csv.
	if last == "" || stem != base && strings.ContainsFunc(last, unicode.IsDigit) {
		return stem
	}
	return last
}

func withoutExtensions(name string) string {
	for {
		extension := path.Ext(name)
		if extension == name || !slices.Contains(fileExtensions, strings.ToLower(extension)) {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}
