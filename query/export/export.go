// Package export writes tables and their joins in other tools' languages. It reads nothing and runs nothing.
package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/query/joinsql"
)

// Schema is tables, and joins between their columns.
type Schema struct {
	Tables []*Table
	Joins  []Join
}

// Table is a table, with what people and its source say of it.
type Table struct {
	joinsql.Table
	Note        Note
	ColumnNotes map[string]Note
	View        bool
}

// Note is what people say of a table or a column, and the source's own Comment.
type Note struct {
	Text, Comment, Owner string
	Tags                 []string
	Metadata             map[string]string
}

// String is for a format that has only a text.
func (n Note) String() string {
	text := cmp.Or(n.Text, n.Comment)
	if n.Owner != "" {
		text += " (owner: " + n.Owner + ")"
	}
	if len(n.Tags) > 0 {
		text += " (tags: " + strings.Join(n.Tags, ", ") + ")"
	}
	return strings.TrimPrefix(text, " ")
}

// Join says that columns of the child refer to as many columns of the parent.
type Join struct {
	Child, Parent       *Table
	From, To            []string
	Basis               string // why it is believed, in words
	Declared, Confirmed bool
	Note                string
	// Proviso is set if the columns are not simply equal. It is a condition, or what their forms do.
	Proviso string
	// Unproven says that some rows find no match, or were not counted. Repeats says that the key is not unique.
	Unproven, Repeats bool
}

// Document is a file's text. Warnings say what the format could not hold.
type Document struct {
	Text     string
	Warnings []string
}

// The formats.
const (
	Mermaid = "mermaid"
	DBML    = "dbml"
	DBT     = "dbt"
	SQL     = "sql"
)

// Check refuses a format or a dialect that Write does not know. The dialect may be empty.
func Check(format string, dialect joinsql.Dialect) error {
	switch {
	case !slices.Contains([]string{Mermaid, DBML, DBT, SQL}, format):
		return fmt.Errorf("unknown format %q: use mermaid, dbml, dbt or sql", format)
	case dialect == "":
		return nil
	case format != DBT && format != SQL:
		return fmt.Errorf("%s has no dialect: only sql and dbt have one", format)
	case dialect != joinsql.Postgres && dialect != joinsql.MySQL:
		return fmt.Errorf("no export is written in %q: use postgres or mysql", dialect)
	}
	return nil
}

// Write returns a schema in a format. Without a dialect, a MySQL source gets MySQL's and any other PostgreSQL's.
func Write(schema Schema, format string, dialect joinsql.Dialect) (Document, error) {
	if err := Check(format, dialect); err != nil {
		return Document{}, err
	}
	switch format {
	case Mermaid:
		return writeMermaid(schema), nil
	case DBML:
		return withoutProvisos(schema, "//", writeDBML), nil
	case DBT:
		return withoutProvisos(schema, "#", func(schema Schema) Document { return writeDBT(schema, dialect) }), nil
	}
	return writeSQL(schema, dialect)
}

// withoutProvisos writes a format that can only say that columns are equal, and lists the other joins in comments.
func withoutProvisos(schema Schema, comment string, write func(Schema) Document) Document {
	var left strings.Builder
	schema.Joins = slices.DeleteFunc(slices.Clone(schema.Joins), func(join Join) bool {
		if join.Proviso != "" {
			fmt.Fprintf(&left, "%s Left out, as it holds only %s: %s\n", comment, oneLine(join.Proviso), oneLine(join.String()))
		}
		return join.Proviso != ""
	})
	document := write(schema)
	if left.Len() > 0 {
		document.Text += left.String()
		document.Warnings = append(document.Warnings, "this format cannot express some joins: see the comments that start with \"Left out\"")
	}
	return document
}

func (t *Table) dialect(asked joinsql.Dialect) joinsql.Dialect {
	switch {
	case asked != "":
		return asked
	case t.Kind == joinsql.InMySQL:
		return joinsql.MySQL
	}
	return joinsql.Postgres
}

// column returns an empty signature for a name that the table lacks.
func (t *Table) column(name string) *catalog.Column {
	if i := slices.IndexFunc(t.Columns, func(c catalog.Column) bool { return c.Name == name }); i >= 0 {
		return &t.Columns[i]
	}
	return &catalog.Column{}
}

func (t *Table) hasPrimaryKey(columns []string) bool { return sameSet(t.PrimaryKey, columns) }

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// remark says why the join is believed, and gives its note.
func (j Join) remark() string {
	if j.Note == "" {
		return j.Basis
	}
	return j.Basis + ": " + j.Note
}

func (j Join) String() string {
	return fmt.Sprintf("%s:%s -> %s:%s", j.Child.ID, strings.Join(j.From, ","), j.Parent.ID, strings.Join(j.To, ","))
}

func (j Join) oneToOne() bool {
	first := j.Child.column(j.From[0])
	return j.Child.hasPrimaryKey(j.From) || len(j.From) == 1 && first.Uniqueness() == 1
}

func (j Join) optional() bool {
	return slices.ContainsFunc(j.From, func(name string) bool {
		column := j.Child.column(name)
		return column.Nulls > 0 || column.Withheld
	})
}

func (j Join) typesDiffer() bool {
	for i := range j.From {
		if from, to := j.Child.column(j.From[i]).Type, j.Parent.column(j.To[i]).Type; from != to && (!from.Numeric() || !to.Numeric()) {
			return true
		}
	}
	return false
}
