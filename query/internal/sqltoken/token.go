// Package sqltoken splits a statement into tokens as SQLite does. It takes any text, and leaves faults to its callers.
package sqltoken

import (
	"regexp"
	"slices"

	"aurum/profile/source/quote"
)

// Kind is a class of tokens.
type Kind int

// The kinds. End is that of the zero token.
const (
	End        Kind = iota
	Word            // a keyword or a bare name
	QuotedName      // in "", `` or []
	String
	Blob
	Number // with any letters and dots that touch it, as in 2024.csv
	Symbol
	Illegal // a parameter's sign, a stray character, or a quote that is never closed with all that follows it
)

// Token is statement[Start:End].
type Token struct {
	Kind Kind
	// Text is unquoted. Key is a folded word or a symbol, and otherwise empty.
	Text, Key  string
	Start, End int
}

// pattern has a group for what is skipped, and then one for each of groupKinds.
var pattern = regexp.MustCompile(`(?s)([ \t\n\f\r\x{FEFF}]+|--[^\n]*|/\*.*?(?:\*/|$))` +
	`|([xX]'[^']*')` +
	`|(\.?\d(?:[eE][-+]\d|[\w$.[:^ascii:]])*)` +
	`|([A-Za-z_[:^ascii:]][\w$[:^ascii:]]*)` +
	`|('(?:[^']|'')*$|"(?:[^"]|"")*$|\[[^\]]*$|` + "`(?:[^`]|``)*$)" +
	`|("(?:[^"]|"")*"|\[[^\]]*\]|` + "`(?:[^`]|``)*`)" +
	`|('(?:[^']|'')*')` +
	`|(->>|->|\|\||<<|>>|<=|>=|<>|!=|==|[-+*/%&|~<>=(),.;])` +
	`|(.)`)

var groupKinds = [...]Kind{Blob, Number, Word, Illegal, QuotedName, String, Symbol, Illegal}

// Split returns the tokens of a statement, without its spaces and comments.
func Split(statement string) (tokens []Token) {
	for _, match := range pattern.FindAllStringSubmatchIndex(statement, -1) {
		group := slices.Index(match[4:], match[0])
		if group < 0 {
			continue
		}
		t := Token{Kind: groupKinds[group/2], Text: statement[match[0]:match[1]], Start: match[0], End: match[1]}
		switch {
		case t.Kind == Word || t.Kind == Symbol:
			t.Key = Fold(t.Text)
		case t.Kind == QuotedName && t.Text[0] == '[':
			t.Text = t.Text[1 : len(t.Text)-1]
		case t.Kind == QuotedName || t.Kind == String:
			t.Text = quote.Undo(t.Text)
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// Is reports whether the token is one of some symbols or lower-case keywords.
func (t Token) Is(keys ...string) bool { return slices.Contains(keys, t.Key) }

// Fold lowers only ASCII letters, as SQLite does when it compares names.
func Fold(name string) string {
	folded := []byte(name)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}
