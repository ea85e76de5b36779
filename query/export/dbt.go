package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/catalog"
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
	keys    map[*Table][]Join // by parent
}

// writeDBT spells its YAML by hand: a Go string literal is a valid scalar, and each has to be kept from Jinja anyway.
func writeDBT(schema Schema, dialect joinsql.Dialect) Document {
	w := &dbtWriter{dialect: dialect, places: map[*Table][2]string{}, located: locate(schema.Tables), tests: unique.Names{}, keys: map[*Table][]Join{}}
	sources, joins := w.group(schema.Tables), map[*Table][]Join{}
	for _, join := range schema.Joins {
		joins[join.Child], w.keys[join.Parent] = append(joins[join.Child], join), append(w.keys[join.Parent], join)
	}
	if len(sources) == 0 {
		return Document{Text: "version: 2\nsources: []\n"}
	}
	w.WriteString("version: 2\nsources:\n")
	for _, source := range sources {
		fmt.Fprintf(w, "  - name: %q\n    schema: %s\n", source.name, dbtText(source.schema))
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
		fmt.Fprintf(w, "        identifier: %s\n", dbtText(name))
	}
	w.note("        ", table.Note)
	var onTable []keyTest
	tests := keyTests(table, w.keys[table])
	for i := range table.Columns {
		column := &table.Columns[i]
		if i == 0 {
			w.WriteString("        columns:\n")
		}
		fmt.Fprintf(w, "          - name: %s\n            data_type: %s\n", dbtText(column.Name), dbtText(table.typeOf(column)))
		w.note("            ", table.ColumnNotes[column.Name])
		heading := "            quote: true\n            data_tests:\n"
		for _, test := range tests {
			if len(test.columns) == 1 && test.columns[0] == column.Name && quotable.MatchString(column.Name) {
				fmt.Fprintf(w, "%s              - %s%s\n", heading, test.name, when(!test.declared, ": {config: {severity: warn}}"))
				heading = ""
			}
		}
	}
	for _, test := range tests {
		if len(test.columns) > 1 || !quotable.MatchString(test.columns[0]) {
			onTable = append(onTable, test)
		}
	}
	if len(joins)+len(onTable) > 0 {
		w.WriteString("        data_tests:\n")
	}
	for _, test := range onTable {
		fmt.Fprintf(w, "          - %s:\n              name: %q\n              arguments: {column_name: %q}\n%s", test.name,
			w.tests.Claim(word(w.places[table][1]+" "+strings.Join(test.columns, " ")+" "+test.name)),
			w.key(Join{Child: table}, test.columns), when(!test.declared, "              config: {severity: warn}\n"))
	}
	for _, join := range joins {
		w.test(join)
	}
}

// The keys of dbt's meta that hold the parts of a note for which dbt has no field.
const (
	OwnerKey   = "owner"
	CommentKey = "database_comment"
)

func (w *dbtWriter) note(indent string, note Note) {
	if text := cmp.Or(note.Text, note.Comment); text != "" {
		fmt.Fprintf(w, "%sdescription: %s\n", indent, dbtText(text))
	}
	meta := map[string]string{}
	maps.Copy(meta, note.Metadata)
	if note.Owner != "" {
		meta[OwnerKey] = note.Owner
	}
	if note.Text != "" && note.Comment != "" && note.Comment != note.Text {
		meta[CommentKey] = note.Comment
	}
	if len(meta)+len(note.Tags) > 0 {
		fmt.Fprintf(w, "%sconfig:\n", indent)
	}
	if len(note.Tags) > 0 {
		fmt.Fprintf(w, "%s  tags: [%s]\n", indent, strings.Join(each(note.Tags, dbtText), ", "))
	}
	for i, key := range slices.Sorted(maps.Keys(meta)) {
		fmt.Fprintf(w, "%s%s    %q: %s\n", when(i == 0, indent+"  meta:\n"), indent, key, dbtText(meta[key]))
	}
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// quotable is a name that dbt quotes rightly by itself.
var quotable = regexp.MustCompile(`^[\pL\pN_ -]+$`)

// keyTest is a unique or a not_null test. One that the source does not declare only warns.
type keyTest struct {
	name     string
	columns  []string
	declared bool
}

// keyTests covers the keys that a table declares, and those that others refer to.
func keyTests(table *Table, referred []Join) (tests []keyTest) {
	add := func(name string, declared bool, columns ...string) {
		known := func(t keyTest) bool { return t.name == name && sameSet(t.columns, columns) }
		if len(columns) > 0 && !slices.ContainsFunc(tests, known) {
			tests = append(tests, keyTest{name, columns, declared})
		}
	}
	add("unique", true, table.PrimaryKey...)
	for _, column := range table.PrimaryKey {
		add("not_null", true, column)
	}
	for _, key := range table.UniqueKeys {
		add("unique", true, key...)
	}
	for _, join := range referred {
		if join.repeats() {
			continue
		}
		add("unique", join.Declared, join.To...)
		for _, name := range join.To {
			if column := table.column(name); column.Nulls == 0 && !column.Withheld {
				add("not_null", false, name)
			}
		}
	}
	return tests
}

// typeOf is the database's own name for a column's type, or else standard SQL's for the type of its values.
func (t *Table) typeOf(column *catalog.Column) string {
	standard := map[catalog.Type]string{catalog.Integer: "bigint", catalog.Number: "numeric"}
	return cmp.Or(t.Storage.Columns[column.Name].Type.Name, standard[column.Type], string(column.Type))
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

// dbtText is a scalar that dbt renders once. Text with a brace, or a line end that Jinja would change,
// becomes a Jinja string of escapes.
func dbtText(text string) string {
	if strings.ContainsAny(text, "{}\r") || strings.HasSuffix(text, "\n") {
		text = "{{ " + strings.NewReplacer("{", `\x7b`, "}", `\x7d`, "(", `\x28`).Replace(strconv.QuoteToASCII(text)) + " }}"
	}
	return strconv.Quote(text)
}
