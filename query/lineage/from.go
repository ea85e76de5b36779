package lineage

import (
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/query/sql"
)

var (
	jsonFunctions = wordSet("json_each json_tree jsonb_each jsonb_tree")
	jsonColumns   = []string{"key", "value", "type", "atom", "id", "parent", "fullkey", "path"}
	jsonHidden    = []string{"json", "root"}
)

// from fills a scope with the columns of its items. It leaves their ON to the caller.
func (t *tracer) from(traced *relation, items []*fromItem, s *scope) {
	var functions []*fromItem
	made := map[*fromItem]origins{}
	for _, item := range items {
		var columns []*scopeColumn
		switch {
		case item.arguments != nil:
			functions, made[item] = append(functions, item), origins{}
			columns = t.function(item, made[item])
		case item.nested != nil:
			columns = t.nested(traced, item, s)
		default:
			columns = t.mentioned(t.plain(traced, item, s))
		}
		if item.arguments != nil && t.foreign {
			s.open = append(s.open, openItem{name: item.called(), arguments: made[item]})
		}
		for i, column := range columns {
			if i < len(item.columns) {
				column.name, column.key, column.unnamed = item.columns[i], fold(item.columns[i]), false
			}
			if item.alias != nil {
				column.tables = append(column.tables, fold(*item.alias))
			} else if item.table != nil {
				column.tables = []string{fold(item.table[len(item.table)-1].text)}
			}
		}
		t.merge(item, s.columns, columns)
		s.columns = append(s.columns, columns...)
	}
	// A function may read any other item, even a later function.
	for range functions {
		for _, item := range functions {
			if t.spend(1) {
				t.expression(made[item], item.arguments, s)
				t.add(traced.compared, made[item])
			}
		}
	}
	for _, column := range s.columns {
		for _, partner := range column.partners {
			t.add(traced.conditions, column.origins)
			t.add(traced.conditions, partner.origins)
			if !column.merged {
				t.equate(column.copies, partner.copies)
			}
		}
	}
}

// called returns the folded name by which references mean an item.
func (item *fromItem) called() string {
	if item.alias != nil {
		return fold(*item.alias)
	}
	return fold(item.table[len(item.table)-1].text)
}

// merge pairs the columns that USING or NATURAL joins.
func (t *tracer) merge(item *fromItem, left, right []*scopeColumn) {
	if !item.natural && item.using == nil || !t.spend(len(left)*len(right)/8) {
		return
	}
	for _, column := range right {
		named := slices.ContainsFunc(item.using, func(n name) bool { return fold(n.text) == column.key })
		for _, other := range left {
			if other.key == column.key && (named || item.natural && !column.hidden && !other.hidden) {
				column.merged, other.partners = true, append(other.partners, column)
			}
		}
	}
	for _, n := range item.using {
		if !t.foreign && !slices.ContainsFunc(right, func(column *scopeColumn) bool { return column.merged && column.key == fold(n.text) }) {
			t.fail(n.offset, "the column %q is not on both sides of the join", n.text)
		}
	}
}

func (t *tracer) function(item *fromItem, made origins) (columns []*scopeColumn) {
	names := slices.Concat(jsonColumns, jsonHidden)
	if t.foreign && (item.columns != nil || !jsonFunctions[fold(dotted(item.table))]) {
		if names = item.columns; names == nil {
			names = []string{item.called()}
		}
	} else if !jsonFunctions[fold(dotted(item.table))] {
		t.fail(item.offset, "the columns of the table function %q are not known", dotted(item.table))
	}
	for i, name := range names {
		columns = append(columns, &scopeColumn{output: output{name: name, origins: made}, key: fold(name), hidden: item.columns == nil && i >= len(jsonColumns)})
	}
	return columns
}

func (t *tracer) nested(traced *relation, item *fromItem, s *scope) []*scopeColumn {
	inner := &scope{with: s.with, outer: s.outer}
	t.from(traced, item.nested, inner)
	for _, joined := range item.nested {
		// SQLite reorders and renames the columns of such a join.
		if !t.foreign && (joined.natural || joined.using != nil || item.natural || item.using != nil) {
			t.fail(item.offset, "a join in brackets needs ON, not USING or NATURAL")
		}
		t.expression(traced.conditions, &joined.on, inner)
	}
	s.open = append(s.open, inner.open...)
	return inner.columns
}

// plain returns the columns of a subquery, a common table or a table.
func (t *tracer) plain(traced *relation, item *fromItem, s *scope) []*scopeColumn {
	var part *relation
	if item.lateral {
		part = t.query(item.query, s.with, s, nil)
	} else if item.query != nil {
		part = t.query(item.query, s.with, s.outer, nil)
	} else if bound := s.with.find(item.table); bound != nil {
		part = t.commonTable(bound, s.outer)
	} else {
		return t.table(item, s)
	}
	t.absorb(traced, part)
	return t.uniquelyNamed(part.columns, item.offset)
}

func (t *tracer) table(item *fromItem, s *scope) (columns []*scopeColumn) {
	if t.err != nil {
		return nil
	}
	id, names, err := t.columnsOf(dotted(item.table))
	if t.err = err; !t.spend(len(names)) {
		return nil
	}
	if t.tables[id] = true; t.foreign {
		s.open = append(s.open, openItem{name: item.called(), table: id})
	}
	for i, name := range sql.ColumnNames(names) {
		column := catalog.ColumnID{TableID: id, Column: names[i]}
		columns = append(columns, &scopeColumn{output: output{name: name, origins: origins{column: true}, copies: &mention{column: column}}, key: fold(name)})
	}
	return columns
}

// numberedNames is how many repeats of a name SQLite numbers in order. It gives further ones random numbers.
const numberedNames = 4

// uniquelyNamed names a subquery's columns as SQLite does: a second id is id:1.
func (t *tracer) uniquelyNamed(outputs []output, offset int) (columns []*scopeColumn) {
	t.spend(len(outputs))
	taken := map[string]bool{}
	for i, column := range outputs {
		if isBooleanLiteral(column.name) {
			column.name = fmt.Sprint("column", i+1)
		}
		for n := 1; taken[fold(column.name)] && t.err == nil && !t.foreign; n++ {
			if n > numberedNames {
				t.fail(offset, "too many of its columns have one name: rename them with AS")
			}
			stem, numbered := strings.CutSuffix(strings.TrimRight(column.name, "0123456789"), ":")
			if !numbered {
				stem = column.name
			}
			column.name = fmt.Sprint(stem, ":", n)
		}
		taken[fold(column.name)] = true
		columns = append(columns, &scopeColumn{output: column, key: fold(column.name)})
	}
	return columns
}
