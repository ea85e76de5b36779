package names

import (
	"strings"
	"unicode"

	"aurum/profile/filetype"
)

// TableStem returns a table's own name, without folder, schema, enclosing file or extension.
func TableStem(table string) string {
	if file, inner, _ := strings.Cut(table, "#"); inner != "" {
		if _, kind := filetype.Cut(file); kind == filetype.Zip {
			return TableStem(inner)
		} else if text := filetype.Of(file); text == filetype.CSV || text == filetype.Text {
			return TableStem(file) + "#" + inner // a further table has only a number
		} else if kind != filetype.Unknown {
			return inner
		}
	}
	base := table[strings.LastIndexByte(table, '/')+1:]
	stem := filetype.Stem(base)
	if stem == "" {
		return base
	}
	last := stem[strings.LastIndexByte(stem, '.')+1:]
	// In a file's name, a last part with digits is a date or a version: sales.2024.csv.
	if last == "" || (stem != base && strings.ContainsFunc(last, unicode.IsDigit)) {
		return stem
	}
	return last
}

// Spellings returns a table's name, and then the name without each extension or without its schema.
func Spellings(table string) []string {
	all := []string{table}
	if stem, kind := filetype.Cut(table); kind != filetype.Unknown {
		for ; kind != filetype.Unknown; stem, kind = filetype.Cut(stem) {
			all = append(all, stem)
		}
		return all
	}
	for at := range len(table) {
		if table[at] != '#' {
			continue
		}
		if stem, kind := filetype.Cut(table[:at]); kind != filetype.Unknown {
			return append(all, stem+table[at:])
		}
	}
	if _, bare, found := strings.Cut(table, "."); found && !strings.Contains(table, "/") {
		all = append(all, bare)
	}
	return all
}

// Outer returns what stands before a table's own name: its folder, its schema or its file of several tables.
func Outer(table string) string { return table[:max(strings.LastIndex(table, TableStem(table)), 0)] }

// Schemas returns the folders, schemas and files of several tables that hold a table, innermost first.
// Each is the start of the table's name up to and with a separator, as archive/ or public. is.
func Schemas(table string) (schemas []string) {
	outer := Outer(table)
	for end := len(outer); end > 0; end-- {
		if IsSchema(outer[:end]) && (outer[end-1] != '.' || end == len(outer)) {
			schemas = append(schemas, outer[:end])
		}
	}
	return schemas
}

// IsSchema reports whether a name ends as those of Schemas do.
func IsSchema(name string) bool {
	return name != "" && strings.IndexByte("/.#", name[len(name)-1]) >= 0
}
