package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"aurum/query/internal/unique"
)

// What Mermaid draws unless its maxTextSize and maxEdges are raised.
const (
	mermaidMaxText  = 50_000
	mermaidMaxEdges = 500
)

// Mermaid reads a line with "direction " anywhere in it as a layout statement, even inside quotes.
var mermaidDirection = regexp.MustCompile(`(?i)(direction) `)

func writeMermaid(schema Schema) Document {
	var out strings.Builder
	out.WriteString("erDiagram\n")
	refers, severalSources := map[*Table][]string{}, false
	for _, join := range schema.Joins {
		refers[join.Child] = append(refers[join.Child], join.From...)
	}
	for _, table := range schema.Tables {
		severalSources = severalSources || table.Source() != schema.Tables[0].Source()
	}
	entities, taken := map[*Table]string{}, unique.Names{}
	for _, table := range schema.Tables {
		_, name := table.Located()
		// The prefix keeps a table named "class" or "one" from being a keyword.
		entities[table] = taken.Claim("t_" + word(name))
		label := table.ID.Table
		if severalSources {
			label = table.ID.String()
		}
		fmt.Fprintf(&out, "  %s[%s] {\n", entities[table], mermaidText(label))
		writeAttributes(&out, table, refers[table])
		out.WriteString("  }\n")
	}
	for _, join := range schema.Joins {
		child, line, parent := "}o", "..", "||"
		if join.oneToOne() {
			child = "|o"
		}
		if join.Declared || join.Confirmed {
			line = "--"
		}
		if join.optional() {
			parent = "o|"
		}
		label := fmt.Sprintf("%s → %s (%s)", strings.Join(join.From, ", "), strings.Join(join.To, ", "), join.remark())
		if join.Proviso != "" {
			label += ", " + join.Proviso
		}
		fmt.Fprintf(&out, "  %s %s%s%s %s : %s\n", entities[join.Child], child, line, parent, entities[join.Parent], mermaidText(label))
	}
	document := Document{Text: out.String()}
	if out.Len() > mermaidMaxText || len(schema.Joins) > mermaidMaxEdges {
		document.Warnings = []string{fmt.Sprintf("by default Mermaid draws up to %d characters and %d joins, and this has %d and %d: choose a table or a source",
			mermaidMaxText, mermaidMaxEdges, out.Len(), len(schema.Joins))}
	}
	return document
}

// writeAttributes gives a column's true name in its comment, if that name is not a word.
func writeAttributes(out *strings.Builder, table *Table, refers []string) {
	given := make([]string, len(table.Columns))
	for i := range table.Columns {
		given[i] = table.Columns[i].Name
	}
	keywords := unique.Names{"pk": 1, "fk": 1, "uk": 1}
	for i, attribute := range words(keywords, given) {
		var keys, comment []string
		if slices.Contains(table.PrimaryKey, given[i]) {
			keys = append(keys, "PK")
		}
		if slices.Contains(refers, given[i]) {
			keys = append(keys, "FK")
		}
		if attribute != given[i] {
			comment = append(comment, given[i])
		}
		if note := table.ColumnNotes[given[i]].String(); note != "" {
			comment = append(comment, note)
		}
		parts := []string{word(string(table.Columns[i].Type)), attribute}
		if keys != nil {
			parts = append(parts, strings.Join(keys, ", "))
		}
		if comment != nil {
			parts = append(parts, mermaidText(strings.Join(comment, " — ")))
		}
		fmt.Fprintf(out, "    %s\n", strings.Join(parts, " "))
	}
}

// mermaidText quotes a label, with a character code for all that Mermaid, Markdown or HTML could act on.
func mermaidText(text string) string {
	runes := []rune(oneLine(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var label strings.Builder
	for i, r := range runes {
		inner := i > 0 && i < len(runes)-1
		switch {
		case inWord(i), strings.ContainsRune("/,(→—", r),
			r == ' ' && inner && runes[i-1] != ' ',
			r == ')' && slices.Contains(runes[:i], '('),
			strings.ContainsRune("_.-", r) && inWord(i-1) && inWord(i+1):
			label.WriteRune(r)
		default:
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return `"` + mermaidDirection.ReplaceAllString(label.String(), "$1#32;") + `"`
}
