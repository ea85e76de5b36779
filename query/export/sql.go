package export

import (
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source/quote"
	"aurum/query/joinsql"
)

func writeSQL(schema Schema, asked joinsql.Dialect) (Document, error) {
	var document Document
	var out strings.Builder
	var sources []string
	located, unique := locate(schema.Tables), declaredUnique(schema.Joins)
	for _, join := range schema.Joins {
		if join.Declared {
			continue
		}
		if reason := join.whyNoConstraint(); reason != "" {
			fmt.Fprintf(&out, "-- Left out, as %s: %s\n\n", reason, oneLine(join.String()))
			document.Warnings = []string{"some joins cannot be foreign keys: see the comments that start with \"Left out\""}
			continue
		}
		if !slices.Contains(sources, join.Child.Source()) {
			sources = append(sources, join.Child.Source())
		}
		dialect := join.Child.dialect(asked)
		relation := func(table *Table) string {
			if at := located[table]; at[0] != "" {
				return dialect.Quote(at[:]...)
			}
			return dialect.Quote(located[table][1])
		}
		list := func(columns []string) string { return quote.List(columns, dialect.Quote) }
		fmt.Fprintf(&out, "-- %s\n", oneLine(join.remark()))
		join = join.inKeyOrder()
		if key := keyOf(join); join.needsIndex(dialect) && !unique[key] {
			unique[key] = true
			fmt.Fprintf(&out, "ALTER TABLE %s ADD UNIQUE (%s);\n", relation(join.Parent), list(join.To))
		}
		statement := fmt.Sprintf("ALTER TABLE %s ADD FOREIGN KEY (%s) REFERENCES %s (%s)", relation(join.Child), list(join.From), relation(join.Parent), list(join.To))
		if join.Unproven {
			out.WriteString("-- Rows that are there now may find no match, so only new ones are checked.\n")
			if statement += when(dialect == joinsql.Postgres, " NOT VALID"); dialect == joinsql.MySQL {
				statement = "SET foreign_key_checks = 0;\n" + statement + ";\nSET foreign_key_checks = 1"
			}
		}
		out.WriteString(statement + ";\n\n")
	}
	switch len(sources) {
	case 0:
		document.Text = "-- No foreign key to add.\n" + out.String()
	case 1:
		document.Text = "-- Run this on " + oneLine(sources[0]) + ".\n\n" + out.String()
	default:
		return Document{}, fmt.Errorf("a script runs on one source, and there are keys to add in %s: choose a source", strings.Join(sources, ", "))
	}
	document.Text = strings.TrimRight(document.Text, "\n") + "\n"
	return document, nil
}

type parentKey struct {
	table   *Table
	columns string
}

func keyOf(join Join) parentKey { return parentKey{join.Parent, fmt.Sprintf("%q", join.To)} }

// declaredUnique holds the keys that the source must have a constraint for already.
func declaredUnique(joins []Join) map[parentKey]bool {
	unique := map[parentKey]bool{}
	for _, join := range joins {
		if join.Declared {
			unique[keyOf(join)] = true
		}
	}
	return unique
}

// inKeyOrder orders the pairs as the parent's index does, which MySQL insists on.
func (j Join) inKeyOrder() Join {
	order := j.Parent.PrimaryKey
	if !j.Parent.hasPrimaryKey(j.To) {
		order = slices.Clone(j.To)
		position := func(name string) int {
			return slices.IndexFunc(j.Parent.Columns, func(c catalog.Column) bool { return c.Name == name })
		}
		slices.SortFunc(order, func(a, b string) int { return position(a) - position(b) })
	}
	j.From, j.To = each(order, func(name string) string { return j.From[slices.Index(j.To, name)] }), order
	return j
}

func (j Join) whyNoConstraint() string {
	switch {
	case j.Proviso != "":
		return "it holds only " + oneLine(j.Proviso)
	case j.Child.Source() != j.Parent.Source():
		return "it spans two sources"
	case j.Child.View || j.Parent.View:
		return "a view can have no key"
	case j.typesDiffer() || !j.storedAlike():
		return "the types differ"
	case j.repeats():
		return "values repeat in the key"
	case j.Parent.Partitioned && !j.Parent.declaresUnique(j.To), j.Child.Partitioned && j.Unproven:
		return "a partitioned table cannot take it"
	}
	return ""
}

func (j Join) repeats() bool {
	key := j.Parent.column(j.To[0])
	return (j.Repeats || len(j.To) == 1 && key.Distinct < key.Values) && !j.Parent.declaresUnique(j.To)
}

// needsIndex is also true in MySQL for a declared composite key, whose index may have another order.
func (j Join) needsIndex(dialect joinsql.Dialect) bool {
	return !j.Parent.hasPrimaryKey(j.To) && (!j.Parent.declaresUnique(j.To) || dialect == joinsql.MySQL && len(j.To) > 1)
}

func (t *Table) declaresUnique(columns []string) bool {
	return t.hasPrimaryKey(columns) || slices.ContainsFunc(t.UniqueKeys, func(key []string) bool { return sameSet(key, columns) })
}

// storedAlike reports whether the database can set a key between the columns' own types. Types are otherwise found
// from values, so text of digits counts as integers.
func (j Join) storedAlike() bool {
	for i := range j.From {
		from, to := j.Child.Storage.Columns[j.From[i]].Type, j.Parent.Storage.Columns[j.To[i]].Type
		both := func(names ...string) bool {
			return slices.Contains(names, from.Name) && slices.Contains(names, to.Name)
		}
		alike := from.Name == to.Name || both("int2", "int4", "int8") || both("text", "varchar", "bpchar") || strings.HasPrefix(from.Name, "int") && to.Name == "numeric"
		if j.Child.Kind == joinsql.InMySQL {
			// MySQL indexes no long text, and converts nothing.
			alike = (from == to || both("char", "varchar") && from.Collation == to.Collation) && !strings.HasSuffix(to.Name, "text") && !strings.HasSuffix(to.Name, "blob")
		}
		if !alike {
			return false
		}
	}
	return true
}
