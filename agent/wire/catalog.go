package wire

import "time"

// Table names a table across the federation.
type Table struct {
	Site   string `json:"site"`
	Source string `json:"source"`
	Table  string `json:"table"`
}

// FullName returns site/source/table.
func (t Table) FullName() string { return t.Site + "/" + t.Source + "/" + t.Table }

// Column names a column across the federation.
type Column struct {
	Site   string `json:"site"`
	Source string `json:"source"`
	Table  string `json:"table"`
	Column string `json:"column"`
}

// Owner returns the column's table.
func (c Column) Owner() Table { return Table{c.Site, c.Source, c.Table} }

// FullName returns site/source/table:column.
func (c Column) FullName() string { return c.Owner().FullName() + ":" + c.Column }

// Tables is the catalog.
type Tables struct {
	Answer
	Results  []TableSummary `json:"results"`
	Problems []Problem      `json:"problems"`
	// OtherFiles counts the answering site's files that are of no kind that can be read.
	OtherFiles int `json:"other_files"`
	// SourceNotes holds the notes on the sources of these tables.
	SourceNotes []PlacedNote `json:"source_notes,omitempty"`
}

// Files lists files that hold no table.
type Files struct {
	Answer
	Results []File `json:"results"`
}

// File is one file of a source.
type File struct {
	Site   string `json:"site"`
	Source string `json:"source"`
	File   string `json:"file"`
}

// TableSummary is one table of the catalog.
type TableSummary struct {
	Table
	Rows int64 `json:"rows"`
	// RowsWithheld says that its site does not share the number of its rows, which is then zero.
	RowsWithheld bool     `json:"rows_withheld,omitempty"`
	Columns      []string `json:"columns"`
	// Stale is true when the table's last read failed, or its site is offline.
	Stale   bool    `json:"stale"`
	Contact string  `json:"contact,omitempty"`
	Family  *Family `json:"family,omitempty"`
	Role    *Role   `json:"role,omitempty"`
	Note    *Note   `json:"note,omitempty"`
	// Workbook is the name to show for a workbook's only sheet.
	Workbook string `json:"workbook,omitempty"`
}

// Role is what a table is to the others. An original that no curator has judged has none.
type Role struct {
	// Kind is original, copy, summary or lookup. Of is the table that it copies or sums up, if that is known.
	Kind string `json:"kind"`
	Of   *Table `json:"of,omitempty"`
	// Verdict is certified or deprecated: the tag on the table, or else on its schema or its source.
	Verdict string `json:"verdict,omitempty"`
	// Text says all that in a few words.
	Text string `json:"text"`
}

// Problem is a table that could not be read, or was read with a doubt. Without a table it concerns the source.
type Problem struct {
	Table
	Message string `json:"message"`
}

// Description is the profile of one table.
type Description struct {
	Answer
	Table   TableSummary    `json:"table"`
	Comment string          `json:"comment,omitempty"`
	Results []ColumnProfile `json:"results"`
	// ReadAt is when the table was last read whole. Only its own site knows.
	ReadAt *time.Time `json:"read_at,omitempty"`
	// StaleReason says why a stale table is so, and Doubts what else is unsure about how it was read.
	StaleReason string   `json:"stale_reason,omitempty"`
	Doubts      []string `json:"doubts,omitempty"`
	// LeftOut counts the rows of its files that are no data. Only its own site knows.
	LeftOut []LeftOut `json:"left_out,omitempty"`
	// AsOne is set at its own site for a file of a family.
	AsOne *AsOne `json:"as_one,omitempty"`
	// UniqueKeys holds the sets of columns, other than the primary key, that the source declares unique.
	UniqueKeys [][]string `json:"unique_keys,omitempty"`
	// SQLName is the table's full name, quoted for a statement.
	SQLName string `json:"sql_name"`
	// SourceNote is the note on the table's source.
	SourceNote *Note `json:"source_note,omitempty"`
}

// LeftOut is the rows of one kind that were not read as data.
type LeftOut struct {
	// Kind is titles, comments, headers, totals, notes or unmatched. The source's setting keep takes the same words.
	Kind string `json:"kind"`
	Rows int64  `json:"rows"`
	// Lines are the first of them.
	Lines []Line `json:"lines"`
	Text  string `json:"text"`
}

// Line is a line of a file, or a row of a sheet. File is set in a table of several files.
type Line struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
}

// AsOne says how to make one table of a family of files.
type AsOne struct {
	Text string `json:"text"`
	// Settings are the lines to add to the source.
	Settings string `json:"settings"`
}

// ColumnProfile is the profile of one column.
type ColumnProfile struct {
	Column
	Type      string `json:"type"`
	Rows      int64  `json:"rows"`
	Nulls     int64  `json:"nulls"`
	NullsText string `json:"nulls_text"` // as a percentage of the rows
	// Distinct counts values as they are stored, so letter case and outer spaces count in text.
	Distinct int64 `json:"distinct"`
	// Unique is true when the column has values and none repeats.
	Unique     bool `json:"unique"`
	PrimaryKey bool `json:"primary_key,omitempty"`
	// Min, Max and Median are numbers, or ISO text. Only a column's own site gives them, and those of a sensitive
	// column only to a caller who may read its rows. The median is that of the rows.
	Min    any `json:"min,omitempty"`
	Max    any `json:"max,omitempty"`
	Median any `json:"median,omitempty"`
	// Quantiles are evenly spaced, from least to greatest. Points in time are Unix seconds. With Min they are those
	// of the rows. Without it they are rounded, and those of the distinct values.
	Quantiles []float64 `json:"quantiles,omitempty"`
	Histogram []Bin     `json:"histogram,omitempty"`
	// Sampled says that the median, the quantiles and the histogram are estimates from a sample of the rows.
	Sampled bool   `json:"sampled,omitempty"`
	Range   *Range `json:"range,omitempty"`
	// Top lists the commonest values, for a caller who may read those rows.
	Top []Frequent `json:"top,omitempty"`
	// SharesOf says what the percentages of shapes and patterns are of: rows, or distinct values.
	SharesOf string    `json:"shares_of,omitempty"`
	Shapes   []Shape   `json:"shapes,omitempty"`
	Patterns []Pattern `json:"patterns,omitempty"`
	Comment  string    `json:"comment,omitempty"`
	Note     *Note     `json:"note,omitempty"`
	// Inherited holds the notes on the origins of a view's column, nearest first.
	Inherited []InheritedNote `json:"inherited,omitempty"`
	// Withheld is true when the column's site shares only its name and type.
	Withheld bool `json:"withheld,omitempty"`
}

// Range is a column's least, greatest and median value as they are shown. Text says all of it, and whether it is rounded.
type Range struct {
	Min    string `json:"min"`
	Max    string `json:"max"`
	Median string `json:"median,omitempty"`
	Text   string `json:"text"`
}

// Bin counts the rows from one value up to the next bin's.
type Bin struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	Rows int64   `json:"rows"`
	Text string  `json:"text"`
}

// Frequent is a value as SQL gives it, and the number of rows that hold it.
type Frequent struct {
	Value string `json:"value"`
	Rows  int64  `json:"rows"`
}

// Pattern is a form of value, such as AAA-999, and the percentage that have it.
type Pattern struct {
	Pattern string `json:"pattern"`
	Percent int    `json:"percent"`
}

// Shape is a named kind of value, such as email, and the percentage that have it.
type Shape struct {
	Shape   string `json:"shape"`
	Percent int    `json:"percent"`
}
