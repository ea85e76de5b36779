// Package filetype is the one list of the endings by which Aurum knows a file.
package filetype

import (
	"path"
	"slices"
	"strings"
)

// Type is a format, a compression or an archive.
type Type uint8

// The types.
const (
	Unknown Type = iota
	CSV
	Text // delimited only if its content says so
	JSON
	JSONLines
	GeoJSON
	XML
	Parquet
	Avro
	Excel
	SQLite
	Zip
	Gzip
	Zstd
	Bzip2
)

var endings = [...][]string{
	CSV:       {".csv", ".tsv"},
	Text:      {".txt", ".psv", ".tab", ".dat"},
	JSON:      {".json"},
	JSONLines: {".jsonl", ".ndjson"},
	GeoJSON:   {".geojson"},
	XML:       {".xml"},
	Parquet:   {".parquet", ".parq", ".pq"},
	Avro:      {".avro"},
	Excel:     {".xlsx", ".xlsm", ".xls", ".xlsb"},
	SQLite:    {".db", ".db3", ".sqlite", ".sqlite3"},
	Zip:       {".zip"},
	Gzip:      {".gz", ".gzip"},
	Zstd:      {".zst", ".zstd"},
	Bzip2:     {".bz2"},
}

// Endings lists the endings of the types, in lower case. Without a type it lists all.
func Endings(types ...Type) (listed []string) {
	if len(types) == 0 {
		return slices.Concat(endings[:]...)
	}
	for _, t := range types {
		listed = append(listed, endings[t]...)
	}
	return listed
}

// Cut returns a name without its last ending, and that ending's type. An unknown ending stays,
// which tells "orders.csv", which is orders, from "public.orders", which is not public.
func Cut(name string) (string, Type) {
	ending := path.Ext(name)
	lower := strings.ToLower(ending)
	for t, known := range &endings {
		if slices.Contains(known, lower) {
			return strings.TrimSuffix(name, ending), Type(t)
		}
	}
	return name, Unknown
}

// CutCompression returns a name without the ending of its compression, and that compression, if it has one.
func CutCompression(name string) (string, Type) {
	if plain, t := Cut(name); t == Gzip || t == Zstd || t == Bzip2 {
		return plain, t
	}
	return name, Unknown
}

// Of returns the type of a file, whatever its compression.
func Of(name string) Type {
	plain, _ := CutCompression(name)
	_, t := Cut(plain)
	return t
}

// Stem returns a name without all its known endings.
func Stem(name string) string {
	for {
		stem, t := Cut(name)
		if t == Unknown {
			return name
		}
		name = stem
	}
}
