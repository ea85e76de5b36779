package sql

import (
	"regexp"
	"slices"
	"strings"

	"aurum/profile/source"
)

// token is a word, a quoted name, a string or one other character, at statement[start:end].
type token struct {
	text       string
	start, end int
}

var (
	tokenPattern = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|\z)|'(?:[^']|'')*'|"(?:[^"]|"")*"|` +
		"`(?:[^`]|``)*`" + `|\[[^\]]*\]|[\w$\x{80}-\x{10FFFF}]+|\S`)
	wordPattern = regexp.MustCompile(`^[\w\x{80}-\x{10FFFF}]`)
)

// tokenize leaves out comments. It knows only enough to find the names of tables; SQLite does the parsing.
func tokenize(statement string) []token {
	var tokens []token
	for _, at := range tokenPattern.FindAllStringIndex(statement, -1) {
		if text := statement[at[0]:at[1]]; !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "/*") {
			tokens = append(tokens, token{text, at[0], at[1]})
		}
	}
	return tokens
}

func (t token) is(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, t.text) })
}

// name is the identifier that the token spells, if it is one.
func (t token) name() (string, bool) {
	if len(t.text) >= 2 {
		switch mark, inner := t.text[:1], t.text[1:len(t.text)-1]; mark {
		case `"`, "`":
			return strings.ReplaceAll(inner, mark+mark, mark), true
		case "[":
			return inner, true
		}
	}
	return t.text, wordPattern.MatchString(t.text)
}

func quote(name string) string { return source.Quote(`"`, name) }

// fold maps the names that SQLite takes for the same to one. It ignores the case of ASCII letters only.
func fold(name string) string {
	folded := []byte(name)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}
