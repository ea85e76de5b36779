package relational

import (
	"cmp"
	"slices"
	"strings"

	"aurum/profile/source"
)

// Column is a table's column, and the way to read it.
type Column struct {
	Name, Comment string
	// Expression is the SQL that selects the column.
	Expression string
	Spelling   Spelling
	Stored     source.StoredType
	// Split is set if the column holds lists.
	Split      Splitter
	Comparison Comparison
}

// Splitter calls item for each value of a list that is not null. The bytes are the splitter's again once item returns.
type Splitter func(list []byte, item func([]byte))

// Select is the statement that reads a table. Every database's scan is built here.
type Select struct {
	From    string // the table's name in SQL
	Columns []Column
}

// SQL returns the statement.
func (s Select) SQL() string {
	expressions := make([]string, len(s.Columns))
	for i, column := range s.Columns {
		expressions[i] = column.Expression
	}
	return "SELECT " + cmp.Or(strings.Join(expressions, ", "), "1") + " AS " + source.OwnMark + " FROM " + s.From
}

// Described returns the columns as a schema has them.
func (s Select) Described() []source.Column {
	columns := make([]source.Column, len(s.Columns))
	for i, column := range s.Columns {
		columns[i] = source.Column{Name: column.Name, Comment: column.Comment, Hint: column.Spelling.hint(), Stored: column.Stored}
	}
	return columns
}

// Selected returns the keys all of whose columns are selected.
func (s Select) Selected(keys [][]string) [][]string {
	return slices.DeleteFunc(slices.Clone(keys), func(key []string) bool { return !s.Has(key) })
}

// Has reports whether all the named columns are selected.
func (s Select) Has(names []string) bool {
	for _, name := range names {
		if _, found := s.Column(name); !found {
			return false
		}
	}
	return true
}
