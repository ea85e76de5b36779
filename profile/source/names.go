package source

import (
	"strings"

	"aurum/profile/source/quote"
)

// JoinName returns schema.table. A part with a dot or a quote is quoted, so that no two tables share a name,
// and no table's name depends on which others exist.
func JoinName(schema, table string) string { return namePart(schema) + "." + namePart(table) }

func namePart(part string) string {
	if strings.ContainsAny(part, `."`) {
		return quote.Name(part)
	}
	return part
}

// SplitName undoes JoinName. A name without a schema gives an empty one.
func SplitName(name string) (schema, table string) {
	quoted := false
	for i := range len(name) {
		if name[i] == '"' {
			quoted = !quoted
		} else if name[i] == '.' && !quoted {
			return unquote(name[:i]), unquote(name[i+1:])
		}
	}
	return "", name
}

func unquote(part string) string {
	if len(part) < 2 || part[0] != '"' {
		return part
	}
	return quote.Undo(part)
}
