package joinsql

import (
	"aurum/profile/catalog"
	"aurum/profile/source/quote"
)

// Dialect is an engine's SQL.
type Dialect string

// The dialects. Extracts is DuckDB over files that the tables' owners hand out.
const (
	Aurum    Dialect = "aurum"
	Postgres Dialect = "postgres"
	MySQL    Dialect = "mysql"
	DuckDB   Dialect = "duckdb"
	Trino    Dialect = "trino"
	Extracts Dialect = "extracts"
)

// Dialects lists them all.
func Dialects() []Dialect { return []Dialect{Aurum, Postgres, MySQL, DuckDB, Trino, Extracts} }

// Quote delimits the parts of an identifier, and puts dots between them.
func (d Dialect) Quote(parts ...string) string {
	if d == MySQL {
		return quote.MySQLName(parts...)
	}
	return quote.Name(parts...)
}

const asItIs = "%s"

// casts returns a format for each side of an equality.
//
// A column's type is found from its values, so an integer column may be stored as text, and a text column as a UUID.
// Engines that refuse to compare such pairs get a cast even where the found types agree.
func (d Dialect) casts(left, right *catalog.Column, declared bool) (string, string) {
	common := commonType(left.Type, right.Type)
	if declared && d != Aurum && d != Extracts && d != DuckDB || common == catalog.Binary || common == catalog.Boolean {
		return asItIs, asItIs
	}
	cast, differ := d.castTo(common), left.Type != right.Type
	switch d {
	case Postgres, Trino:
		return cast, cast
	case DuckDB, Extracts:
		// A null written as N/A makes DuckDB read the column as text.
		if differ || common != catalog.Text && (mayHoldNulls(left) || mayHoldNulls(right)) {
			return cast, cast
		}
	default:
		switch {
		case differ && left.Type == catalog.Text:
			return asItIs, cast
		case differ && right.Type == catalog.Text:
			return cast, asItIs
		case differ:
			return cast, cast
		}
	}
	return asItIs, asItIs
}

func mayHoldNulls(column *catalog.Column) bool { return column.Nulls > 0 || column.Withheld }

func commonType(a, b catalog.Type) catalog.Type {
	switch {
	case a == b:
		return a
	case a.Numeric() && b.Numeric():
		return catalog.Number
	case a.Temporal() && b.Temporal():
		return catalog.Timestamp
	}
	return catalog.Text
}

func (d Dialect) castTo(common catalog.Type) string {
	choose := func(number, time, text string) string {
		switch {
		case common.Numeric():
			return number
		case common.Temporal():
			return time
		}
		return text
	}
	switch d {
	case Aurum:
		return choose(asItIs, "julianday(%s)", "CAST(%s AS TEXT)")
	case Postgres:
		return choose("CAST(%s AS numeric)", "CAST(%s AS timestamp)", "CAST(%s AS text)")
	case MySQL:
		// CAST AS CHAR would bring the connection's collation, which may clash with the other side's.
		return choose("CAST(%s AS DECIMAL(38, 9))", "CAST(%s AS DATETIME(6))", "CONCAT(%s)")
	}
	return choose("TRY_CAST(%s AS DECIMAL(38, 9))", "TRY_CAST(%s AS TIMESTAMP(6))", "CAST(%s AS VARCHAR)")
}
