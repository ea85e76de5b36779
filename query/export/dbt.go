package export

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"aurum/query/internal/unique"
	"aurum/query/joinsql"
)

// dbtSource is the tables of one schema of one source.
type dbtSource struct {
	name, schema string
	tables       []*Table
}

type dbtWriter struct {
	strings.Builder
	dialect joinsql.Dialect
	// places holds the names of each table's source and of itself, as dbt knows them.
	places  map[*Table][2]string
	located map[*Table][2]string
	tests   unique.Names
}

// writeDBT spells its YAML by hand: a Go string literal is a valid scalar, and each has to be kept from Jinja anyway.
func writeDBT(schema Schema, dialect joinsql.Dialect) Document {
	w := &dbtWriter{dialect: dialect, places: map[*Table][2]string{}, located: locate(schema.Tables), tests: unique.Names{}}
	sources, joins := w.group(schema.Tables), map[*Table][]Join{}
	for _, join := range schema.Joins {
		joins[join.Child] = append(joins[join.Child], join)
	}
	if len(sources) == 0 {
		return Document{Text: "version: 2\nsources: []\n"}
	}
	w.WriteString("version: 2\nsources:\n")
	for _, source := range sources {
		fmt.Fprintf(w, "  - name: %q\n    schema: %s\n", source.name, w.identifier(source.tables[0], source.schema))
		w.WriteString("    quoting: {schema: true, identifier: true}\n    tables:\n")
		for _, table := range source.tables {
			w.table(table, joins[table])
		}
	}
	return Document{Text: w.String()}
}

func (w *dbtWriter) group(tables []*Table) (sources []*dbtSource) {
	found, taken := map[[2]string]*dbtSource{}, unique.Names{}
	for _, table := range tables {
		schema, _ := table.Located()
		key := [2]string{table.Source(), schema}
		if found[key] == nil {
			found[key] = &dbtSource{name: taken.Claim(word(table.ID.Source + " " + schema)), schema: cmp.Or(schema, table.ID.Source)}
			sources = append(sources, found[key])
		}
		found[key].tables = append(found[key].tables, table)
	}
	for _, source := range sources {
		given := make([]string, len(source.tables))
		for i, table := range source.tables {
			given[i] = w.located[table][1]
		}
		for i, name := range words(unique.Names{}, given) {
			w.places[source.tables[i]] = [2]string{source.name, name}
		}
	}
	return sources
}

func (w *dbtWriter) table(table *Table, joins []Join) {
	fmt.Fprintf(w, "      - name: %q\n", w.places[table][1])
	if name := w.located[table][1]; name != w.places[table][1] {
		fmt.Fprintf(w, "        identifier: %s\n", w.identifier(table, name))
	}
	if table.Note != "" {
		fmt.Fprintf(w, "        description: %s\n", dbtText(table.Note))
	}
	heading := "        columns:\n"
	for i := range table.Columns {
		name := table.Columns[i].Name
		if note := table.ColumnNotes[name]; note != "" {
			fmt.Fprintf(w, "%s          - name: %s\n            description: %s\n", heading, dbtText(name), dbtText(note))
			heading = ""
		}
	}
	if len(joins) > 0 {
		w.WriteString("        data_tests:\n")
	}
	for _, join := range joins {
		w.test(join)
	}
}

// test writes a relationships test under the table. Under a column, it could take neither a composite key nor a name with a quote.
func (w *dbtWriter) test(join Join) {
	child, parent := w.places[join.Child], w.places[join.Parent]
	fmt.Fprintf(w, `          # %s
          - relationships:
              name: %q
              arguments:
                column_name: %s
                to: source('%s', '%s')
                field: %s
`, oneLine(join.remark()), w.tests.Claim(word(child[1]+" "+strings.Join(join.From, " ")+" in "+parent[1])),
		strconv.Quote(w.key(join, join.From)), parent[0], parent[1], dbtText(w.key(join, join.To)))
	if !join.Declared && !join.Confirmed {
		w.WriteString("              config: {severity: warn}\n")
	}
}

// key is one expression for a join's columns, which is null if any of them is.
func (w *dbtWriter) key(join Join, columns []string) string {
	dialect := join.Child.dialect(w.dialect)
	parts := each(columns, func(column string) string { return dialect.Quote(column) })
	if len(parts) == 1 && !join.typesDiffer() {
		return parts[0]
	}
	// Each part's length goes before it, so that (1, 23) is not (12, 3).
	if dialect == joinsql.MySQL {
		return "CONCAT(" + strings.Join(each(parts, func(part string) string { return "CHAR_LENGTH(" + part + "), ':', " + part }), ", ") + ")"
	}
	parts = each(parts, func(part string) string { return "CAST(" + part + " AS varchar)" })
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(each(parts, func(part string) string { return "length(" + part + ") || ':' || " + part }), " || ") + ")"
}

// identifier doubles the quotes in a name, since dbt only puts quotes around it.
func (w *dbtWriter) identifier(table *Table, name string) string {
	quoted := table.dialect(w.dialect).Quote(name)
	return dbtText(quoted[1 : len(quoted)-1])
}

// dbtText is a scalar that dbt renders once. Text with a brace, or a line end that Jinja would change,
// becomes a Jinja string of escapes.
func dbtText(text string) string {
	if strings.ContainsAny(text, "{}\r") || strings.HasSuffix(text, "\n") {
		text = "{{ " + strings.NewReplacer("{", `\x7b`, "}", `\x7d`, "(", `\x28`).Replace(strconv.QuoteToASCII(text)) + " }}"
	}
	return strconv.Quote(text)
}
