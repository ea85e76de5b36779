package lineage

import (
	"strings"

	"aurum/query/internal/sqltoken"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// reserved words are never names unless quoted.
	reserved = wordSet(`add all alter and as autoincrement between case check collate commit constraint create default deferrable
		delete distinct drop else escape except exists foreign from group having in index insert intersect into is isnull join
		limit not nothing notnull null on or order primary references returning select set table then to transaction union
		unique update using values when where`)
	// joinWords may be names, but are aliases only after AS.
	joinWords       = wordSet("natural left right full outer inner cross")
	prefixOperators = wordSet("- + ~ not")
	binaryOperators = wordSet("->> -> || << >> <= >= <> != == - + * / % & | < > = and or like glob regexp match between escape")
	constantWords   = wordSet("null current_date current_time current_timestamp")
)

func isName(t sqltoken.Token) bool {
	return t.Kind == sqltoken.QuotedName || t.Kind == sqltoken.String || t.Kind == sqltoken.Word && !reserved[t.Key]
}

func fold(name string) string { return sqltoken.Fold(name) }
