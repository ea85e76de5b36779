// Package lineage traces the columns of a SELECT to the columns of its tables, and finds the joins that it makes.
// Analyze is for Aurum's own views. Share levels depend on it, so it refuses what it cannot trace, and in doubt names
// every possible origin. Trace is for what other systems run.
package lineage

import (
	"aurum/profile/catalog"
	"aurum/query/sql"
)

// ColumnsOf finds a table by the name that a statement gives it, unquoted, with a dot after any schema.
type ColumnsOf = func(table string) (catalog.TableID, []string, error)

// Analysis is the lineage of a statement. Its lists of origins and tables are sorted.
type Analysis struct {
	Columns []Column
	// Conditions are the columns that filter, join, group or order the rows. They may be origins too.
	Conditions []catalog.ColumnID
	Tables     []catalog.TableID
	// Joins has, for each two tables that Trace saw joined, the pairs of columns that are set equal.
	Joins [][]Equality
}

// Column is a column of the result.
type Column struct {
	// Name is empty for an expression without an alias, since its text may hold values.
	Name    string
	Origins []catalog.ColumnID
}

// Analyze traces one SELECT, with its names read as sql.Run reads them. An error of columnsOf is returned as it is.
func Analyze(statement string, columnsOf ColumnsOf) (*Analysis, error) {
	statement, err := sql.Rewrite(statement)
	if err != nil {
		return nil, err
	}
	parsed, err := parse(statement)
	if err != nil {
		return nil, err
	}
	t := &tracer{statement: statement, columnsOf: columnsOf, tables: map[catalog.TableID]bool{}}
	return t.analysis(parsed)
}
