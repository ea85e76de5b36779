package lookup

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"aurum/profile/catalog"
)

// separators are the characters after which an ending of a name may start.
const separators = "/.#:"

// fit says how well a typed name fits a real one. Only the best fits count as matches.
type fit uint8

const (
	noFit       fit = iota
	anyCase         // an ending, in another letter case
	sameCase        // an ending, in the same letter case
	exactName       // the table's or column's own name, letter for letter
	exactSource     // the same, with its source
	exactSite       // the same, with its site
)

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// lastPart returns what follows the last separator. A name and all its endings share it.
func lastPart(name string) string { return name[strings.LastIndexAny(name, separators)+1:] }

func endsWith(name, ending string) bool {
	rest, found := strings.CutSuffix(name, ending)
	return found && (rest == "" || strings.IndexByte(separators, rest[len(rest)-1]) >= 0)
}

func fitEnding(name, typed string) fit {
	switch {
	case endsWith(name, typed):
		return sameCase
	case endsWith(fold(name), fold(typed)):
		return anyCase
	default:
		return noFit
	}
}

func fitTable(id catalog.TableID, typed string) fit {
	switch typed {
	case id.String():
		return exactSite
	case id.Source + "/" + id.Table:
		return exactSource
	case id.Table:
		return exactName
	}
	best := noFit
	for _, spelling := range spellings(id.Table) {
		best = max(best, fitEnding(id.Site+"/"+id.Source+"/"+spelling, typed))
	}
	return best
}

// spellings returns a table's name, and then the name without each extension or without its schema.
func spellings(table string) []string {
	all := []string{table}
	if stem, found := cutExtension(table); found {
		for ; found; stem, found = cutExtension(stem) {
			all = append(all, stem)
		}
		return all
	}
	for at := range len(table) {
		if table[at] != '#' {
			continue
		}
		if stem, found := cutExtension(table[:at]); found {
			return append(all, stem+table[at:])
		}
	}
	if _, bare, found := strings.Cut(table, "."); found && !strings.Contains(table, "/") {
		all = append(all, bare)
	}
	return all
}

// dataExtensions tells "orders.csv", which is orders, from "public.orders", which is not public.
var dataExtensions = []string{
	".csv", ".tsv", ".psv", ".tab", ".txt", ".dat", ".json", ".jsonl", ".ndjson", ".parquet", ".avro", ".xlsx", ".xlsm",
	".db", ".db3", ".sqlite", ".sqlite3", ".gz", ".zst", ".bz2", ".xz", ".zip",
}

func cutExtension(name string) (stem string, found bool) {
	extension := path.Ext(name)
	if !slices.Contains(dataExtensions, strings.ToLower(extension)) {
		return name, false
	}
	return strings.TrimSuffix(name, extension), true
}

// withoutExtension returns a file's name less its extensions, and any other table's name as it is.
func withoutExtension(table string) string {
	file, inner, _ := strings.Cut(table, "#")
	for found := true; found; {
		file, found = cutExtension(file)
	}
	return strings.TrimSpace(file + " " + inner)
}
