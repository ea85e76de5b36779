package source

// Layout is what a reader found out about a file, so that another engine can read the same rows without guessing.
// It holds no cell, and stays at its site.
type Layout struct {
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
	// Records is the keys down to the array that holds the rows of a JSON file.
	Records []string `msgpack:"Records,omitempty"`
	// Parts holds patterns that match just the parts of a table in a folder.
	Parts []string `msgpack:"Parts,omitempty"`
	// Peculiar says why other engines cannot read the same rows.
	Peculiar string `msgpack:"Peculiar,omitempty"`
}
