package export_test

import (
	"fmt"
	"slices"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/export"
	"aurum/query/joinsql"
)

var awkward = []string{
	"a b", "a_b", "a-b", "class", "PK", "1st", `say "hi"`, "it's", "back`tick", `back\slash\n`, "two\nlines", "cr\r;DROP TABLE x;--",
	"<img src=x onerror=alert(1)>", "**bold** _it_ &amp; #35;", "{{ 7*7 }}", "{% raw %} {# x", "%%{init: {}}%%", "$$x$$ ~T~",
	"x direction TB", "style a:#fff;", "=1+1", "größe", "名前", "a.b", "env_var('HOME')",
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func table(schema, name string, columns ...string) *export.Table {
	id := catalog.TableID{Site: "hq", Source: "shop", Table: joinsql.Postgres.Quote(schema, name)}
	made := &catalog.Table{ID: id, Rows: 3}
	for _, column := range columns {
		made.Columns = append(made.Columns, catalog.Column{Name: column, Type: catalog.Integer})
	}
	return &export.Table{Table: joinsql.Table{Table: made, Place: joinsql.Place{Kind: joinsql.InPostgres}}, ColumnNotes: map[string]export.Note{}}
}

// awkwardSchema has a table for each awkward name, to which a column of that name in the first table refers.
// The last join is composite, and out of its key's order.
func awkwardSchema(in string) export.Schema {
	hub := table(in, "hub", slices.Concat(awkward, []string{"x", "y"})...)
	schema := export.Schema{Tables: []*export.Table{hub}}
	for _, name := range awkward {
		parent := table(in, name, name)
		parent.Note, hub.ColumnNotes[name] = export.Note{Text: "on " + name}, export.Note{Comment: "of " + name}
		schema.Tables = append(schema.Tables, parent)
		schema.Joins = append(schema.Joins, export.Join{Child: hub, Parent: parent, From: []string{name}, To: []string{name}, Basis: "inferred 0.90", Note: name})
	}
	pairs := table(in, "pairs", "p", "q")
	pairs.PrimaryKey = []string{"p", "q"}
	schema.Tables = append(schema.Tables, pairs)
	schema.Joins = append(schema.Joins, export.Join{Child: hub, Parent: pairs, From: []string{"y", "x"}, To: []string{"q", "p"}, Basis: "confirmed", Confirmed: true})
	return schema
}

func write(t *testing.T, schema export.Schema, format string, dialect joinsql.Dialect) string {
	t.Helper()
	document, err := export.Write(schema, format, dialect)
	check(t, err)
	return document.Text
}

func same[Item any](t *testing.T, what string, got, want Item) {
	t.Helper()
	if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
