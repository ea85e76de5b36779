package source

import (
	"time"

	"aurum/profile/filetype"
)

// The table formats.
const (
	DeltaLake = "Delta Lake"
	Iceberg   = "Iceberg"
)

// FileColumn holds, in a table that the setting tables declares, the file that a row came from.
const FileColumn = "_file"

// Group is files of one table that are written alike.
type Group struct {
	// Files are relative to the source.
	Files []string `msgpack:"Files"`
	// Columns are the names that the table gives to the cells of delimited text.
	Columns []string `msgpack:"Columns,omitempty"`
	Layout  Layout   `msgpack:"Layout"`
}

// Layout is what a reader found out about a file, so that another engine can read the same rows without guessing.
// It holds no cell, and stays at its site.
type Layout struct {
	// Type is set for JSON and Parquet, whose parts may have no ending.
	Type filetype.Type `msgpack:"Type,omitempty"`
	// Encoding is empty for UTF-8.
	Encoding string `msgpack:"Encoding,omitempty"`
	// Separator is set for delimited text. Backslash says that a backslash escapes a quote.
	Separator string `msgpack:"Separator,omitempty"`
	Quote     string `msgpack:"Quote,omitempty"`
	Backslash bool   `msgpack:"Backslash,omitempty"`
	// Padded says that the spaces after a separator are not part of a cell.
	Padded bool `msgpack:"Padded,omitempty"`
	// Skip counts the lines above the header or, without one, above the first row. Width counts the cells of a row.
	Skip   int  `msgpack:"Skip,omitempty"`
	Header bool `msgpack:"Header,omitempty"`
	Width  int  `msgpack:"Width,omitempty"`
	// Dropped numbers, from 1, the rows that are no data among those below the header that are not empty.
	Dropped []int `msgpack:"Dropped,omitempty"`
	// Extended says that JSON holds values as MongoDB wraps them.
	Extended bool `msgpack:"Extended,omitempty"`
	// Ticks gives the unit of each of a Parquet file's columns of durations.
	Ticks map[string]time.Duration `msgpack:"Ticks,omitempty"`
	// Records is the keys down to the array that holds the rows of a JSON file.
	Records []string `msgpack:"Records,omitempty"`
	// Parts holds patterns that match just the parts of a table in a folder.
	Parts []string `msgpack:"Parts,omitempty"`
	// Groups names the files of a table, where no patterns will do.
	Groups []Group `msgpack:"Groups,omitempty"`
	// Format is DeltaLake or Iceberg for such a table. Log is then its folder, or its current metadata file, in the source.
	Format string `msgpack:"Format,omitempty"`
	Log    string `msgpack:"Log,omitempty"`
	// Origin is the path, without a scheme, at which an Iceberg table was written.
	Origin string `msgpack:"Origin,omitempty"`
	// Peculiar says why other engines cannot read the same rows.
	Peculiar string `msgpack:"Peculiar,omitempty"`
}
