package naming

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/filetype"
	"aurum/query/internal/spelling"
)

// maxListedMatches is how many matches of an ambiguous name an error lists.
const maxListedMatches = 20

// NameError is a name that stands for nothing, or for more than one thing.
type NameError struct {
	What       string // "source", "table", "column", or "table or column"
	Name       string
	Nearest    string   // of an unknown name, if anything is near
	Matches    []string // of an ambiguous name: the first few, in quotes
	MatchCount int
}

func (e *NameError) Error() string {
	if e.MatchCount > 0 {
		list := strings.Join(e.Matches, ", ")
		if more := e.MatchCount - len(e.Matches); more > 0 {
			list += fmt.Sprintf(" and %d more", more)
		}
		return fmt.Sprintf("%s name %.200q is ambiguous: it matches %s", e.What, e.Name, list)
	}
	text := fmt.Sprintf("unknown %s %.200q", e.What, e.Name)
	if e.Nearest != "" {
		text += fmt.Sprintf("; did you mean %q?", e.Nearest)
	}
	return text
}

func newNameError(what, name string, matches []uint32, fullName func(uint32) string, nearest func() string) *NameError {
	e := &NameError{What: what, Name: name, MatchCount: len(matches)}
	for _, id := range matches[:min(len(matches), maxListedMatches)] {
		e.Matches = append(e.Matches, strconv.Quote(fullName(id)))
	}
	if len(matches) == 0 {
		e.Nearest = nearest()
	}
	return e
}

// tableKey is the part of a typed table name that is compared with the index's keys.
func tableKey(name string) string {
	return lastPart(filetype.Stem(fold(name)))
}

func (x *Index) nearTables(name string) []uint32 {
	key, found := spelling.Nearest(tableKey(name), x.lastParts)
	if !found {
		return nil
	}
	return x.endingIn(key)
}

func (x *Index) nearestTable(name string) string {
	if tables := x.nearTables(name); len(tables) > 0 {
		return x.tableName(tables[0])
	}
	return ""
}

// nearestColumn looks in the table that the name gives, or in the nearest one, before it looks everywhere.
func (x *Index) nearestColumn(name string) string {
	if tableName, columnName, found := strings.Cut(name, ":"); found {
		tables := x.Tables(tableName)
		if len(tables) == 0 {
			tables = x.nearTables(tableName)
		}
		columns := map[string]uint32{}
		for _, table := range slices.Backward(tables) {
			for column, end := x.catalog.ColumnsOf(table); column < end; column++ {
				columns[x.catalog.Column(column).Name] = column
			}
		}
		if nearest, found := spelling.Nearest(columnName, maps.Keys(columns)); found {
			return x.columnName(columns[nearest])
		}
	}
	if key, found := spelling.Nearest(lastPart(fold(name)), maps.Keys(x.columns())); found {
		return x.columnName(x.columns()[key][0])
	}
	return ""
}

func (x *Index) nearestTableOrColumn(name string) string {
	key := tableKey(name)
	table, nearTable := spelling.Nearest(key, x.lastParts)
	column, nearColumn := spelling.Nearest(key, maps.Keys(x.columns()))
	if nearTable && nearColumn {
		nearer, _ := spelling.Nearest(key, slices.Values([]string{table, column}))
		nearTable = nearer == table
	}
	switch {
	case nearTable:
		return x.tableName(x.endingIn(table)[0])
	case nearColumn:
		return x.columnName(x.columns()[column][0])
	default:
		return ""
	}
}
