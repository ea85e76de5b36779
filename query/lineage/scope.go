package lineage

import (
	"slices"

	"aurum/profile/catalog"
)

// scope holds the names that an expression can use.
type scope struct {
	columns []*scopeColumn
	results []output
	windows map[string]*expression
	with    *bindings
	outer   *scope
	// open holds the items of another system's statement that may have more columns than are known.
	open []openItem
}

// openItem is a table, or a function whose columns all come from its arguments.
type openItem struct {
	name      string
	table     catalog.TableID
	arguments origins
}

// scopeColumn is a column of an item of FROM.
type scopeColumn struct {
	output
	// key and tables are its name and those of its table, folded.
	key    string
	tables []string
	// A hidden column is left out of * and t.*, and a merged one only out of *.
	hidden, merged bool
	// partners are the columns that USING or NATURAL merged into it.
	partners []*scopeColumn
}

// find returns every column that a reference may mean, from the innermost scope that has one.
func (t *tracer) find(reference []name, s *scope) (found []output) {
	key, table := fold(reference[len(reference)-1].text), ""
	qualified := len(reference) > 1
	if qualified {
		table = fold(reference[len(reference)-2].text)
	}
	// Schemas are not told apart, so a name with one may mean a column of any scope.
	for ; s != nil && (found == nil || len(reference) > 2) && t.spend(1+len(s.columns)/8); s = s.outer {
		for _, column := range s.columns {
			if column.key == key && (!qualified || slices.Contains(column.tables, table)) {
				found = append(found, column.output)
			}
		}
		if found != nil || qualified {
			continue
		}
		for _, column := range s.results {
			if column.aliased && fold(column.name) == key {
				found = append(found, column)
			}
		}
	}
	return found
}

func (t *tracer) reference(to origins, reference []name, s *scope) {
	found := t.find(reference, s)
	if found == nil && t.foreign {
		t.guess(to, reference, s)
	} else if found == nil && (len(reference) > 1 || !isBooleanLiteral(reference[0].text)) {
		t.fail(reference[0].offset, "there is no column %q", dotted(reference))
	}
	t.addColumns(to, found)
}

// guess adds all that a reference to no known column may mean: a whole row, or a column of an open item.
func (t *tracer) guess(to origins, reference []name, s *scope) {
	last := reference[len(reference)-1].text
	for found := len(reference) == 1 && isBooleanLiteral(last); s != nil && !found && t.spend(1+len(s.columns)/8); s = s.outer {
		for _, column := range s.columns {
			if len(reference) == 1 && slices.Contains(column.tables, fold(last)) {
				t.add(to, column.origins)
				found = true
			}
		}
		wholeRow := found
		for _, item := range s.open {
			if wholeRow || len(reference) > 1 && item.name != fold(reference[len(reference)-2].text) {
				continue
			}
			if found = true; item.arguments != nil {
				t.add(to, item.arguments)
			} else {
				to[catalog.ColumnID{TableID: item.table, Column: last}] = true
			}
		}
	}
}

func isBooleanLiteral(word string) bool { return fold(word) == "true" || fold(word) == "false" }

// resultName names a result that is only a column, as its table spells it.
func (t *tracer) resultName(reference []name, s *scope) (name string, unnamed bool) {
	if found := t.find(reference, s); found != nil {
		return found[0].name, found[0].unnamed
	}
	return reference[0].text, true
}

func (t *tracer) star(table *name, s *scope, offset int) (columns []output) {
	for _, column := range s.columns {
		if column.hidden || table == nil && column.merged || table != nil && !slices.Contains(column.tables, fold(table.text)) {
			continue
		}
		expanded := output{name: column.name, unnamed: column.unnamed, aliased: true, origins: origins{}, copies: column.copies}
		t.add(expanded.origins, column.origins)
		for _, partner := range column.partners {
			t.add(expanded.origins, partner.origins)
		}
		columns = append(columns, expanded)
	}
	if t.foreign {
		return columns
	} else if columns == nil && table != nil {
		t.fail(table.offset, "there is no table %q", table.text)
	} else if columns == nil {
		t.fail(offset, "* needs a table")
	}
	return columns
}

func dotted(names []name) string {
	text := names[0].text
	for _, part := range names[1:] {
		text += "." + part.text
	}
	return text
}
