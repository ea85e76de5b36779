package joinsql

import (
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
	// Auto stands for the first that fits.
	Auto Dialect = "auto"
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
