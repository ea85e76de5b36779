package export

import (
	"fmt"
	"slices"
	"strings"
)

func writeDBML(schema Schema) Document {
	var document Document
	var out strings.Builder
	for _, table := range schema.Tables {
		if len(table.Columns) == 0 {
			document.Warnings = append(document.Warnings, fmt.Sprintf("left out %s: DBML has no table without columns", table.ID))
			continue
		}
		writeDBMLTable(&out, table)
	}
	written := map[[2]string]bool{}
	for _, join := range schema.Joins {
		from, to := dbmlEnd(join.Child, join.From), dbmlEnd(join.Parent, join.To)
		fmt.Fprintf(&out, "// %s\n", oneLine(join.remark()))
		if from == to || written[[2]string{to, from}] || written[[2]string{from, to}] {
			out.WriteString("// ") // DBML refuses a second reference between the same columns
		}
		written[[2]string{from, to}] = true
		relation := ">"
		if join.oneToOne() {
			// Of a one-to-one reference, the second end holds the foreign key.
			from, relation, to = to, "-", from
		}
		fmt.Fprintf(&out, "Ref: %s %s %s\n", from, relation, to)
	}
	document.Text = out.String()
	return document
}

func writeDBMLTable(out *strings.Builder, table *Table) {
	fmt.Fprintf(out, "Table %s {\n", dbmlTable(table))
	for i := range table.Columns {
		column := &table.Columns[i]
		var settings []string
		if slices.Equal(table.PrimaryKey, []string{column.Name}) {
			settings = append(settings, "pk")
		}
		if note := table.ColumnNotes[column.Name].String(); note != "" {
			settings = append(settings, "note: "+dbmlQuote('\'', note))
		}
		fmt.Fprintf(out, "  %s %s", dbmlName(column.Name), word(string(column.Type)))
		if settings != nil {
			fmt.Fprintf(out, " [%s]", strings.Join(settings, ", "))
		}
		out.WriteString("\n")
	}
	if len(table.PrimaryKey) > 1 {
		fmt.Fprintf(out, "  indexes {\n    %s [pk]\n  }\n", dbmlColumns(table.PrimaryKey))
	}
	if note := table.Note.String(); note != "" {
		fmt.Fprintf(out, "  Note: %s\n", dbmlQuote('\'', note))
	}
	out.WriteString("}\n\n")
}

func dbmlTable(table *Table) string { return dbmlName(table.Source()) + "." + dbmlName(table.ID.Table) }

func dbmlEnd(table *Table, columns []string) string {
	return dbmlTable(table) + "." + dbmlColumns(columns)
}

func dbmlColumns(columns []string) string {
	if len(columns) == 1 {
		return dbmlName(columns[0])
	}
	return "(" + strings.Join(each(columns, dbmlName), ", ") + ")"
}

func dbmlName(name string) string { return dbmlQuote('"', name) }

func dbmlQuote(mark rune, text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == mark || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unprintable(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return string(mark) + quoted.String() + string(mark)
}
