// Package quote writes names and text into SQL. No other package does.
package quote

import "strings"

// Name quotes the parts of an identifier as standard SQL does, and puts dots between them.
func Name(parts ...string) string { return enclose(`"`, parts...) }

// MySQLName is Name with MySQL's backticks.
func MySQLName(parts ...string) string { return enclose("`", parts...) }

// Text returns a string literal. It does not suit MySQL, where a backslash escapes.
func Text(text string) string { return enclose("'", text) }

// Undo returns what one quoted name or string literal stands for. The quotes must be there.
func Undo(quoted string) string {
	mark := quoted[:1]
	return strings.ReplaceAll(quoted[1:len(quoted)-1], mark+mark, mark)
}

// List quotes each name with spell, and puts commas between them.
func List(names []string, spell func(parts ...string) string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = spell(name)
	}
	return strings.Join(quoted, ", ")
}

func enclose(mark string, parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = mark + strings.ReplaceAll(part, mark, mark+mark) + mark
	}
	return strings.Join(quoted, ".")
}
