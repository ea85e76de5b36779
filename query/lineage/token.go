package lineage

import (
	"fmt"
	"regexp"
	"strings"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	quotedToken // a name in "", `` or []
	stringToken
	numberToken // or a blob
	symbolToken
)

type token struct {
	kind tokenKind
	// text is unquoted. key is a folded word or a symbol, and otherwise empty.
	text, key string
	offset    int
}

// tokenPattern has a group for each kind, after one for what is skipped. A blob comes first, as it starts like a word.
var tokenPattern = regexp.MustCompile(`^(?s:([ \t\n\f\r\x{FEFF}]+|--[^\n]*|/\*.*?(?:\*/|$))` +
	`|([xX]'[0-9a-fA-F]*'|0[xX][0-9a-fA-F_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d[\d_]*)?)` +
	`|([A-Za-z_[:^ascii:]][\w$[:^ascii:]]*)` +
	"|(\"(?:[^\"]|\"\")*\"|`(?:[^`]|``)*`|\\[[^\\]]*\\])" +
	`|('(?:[^']|'')*')` +
	`|(->>|->|\|\||<<|>>|<=|>=|<>|!=|==|[-+*/%&|~<>=(),.;]))`)

var groupKinds = [...]tokenKind{2: numberToken, 3: wordToken, 4: quotedToken, 5: stringToken, 6: symbolToken}

func tokenize(statement string) ([]token, error) {
	var tokens []token
	// A reader keeps the matcher from preparing for the whole rest of the statement at each token.
	var rest strings.Reader
	for at := 0; at < len(statement); {
		rest.Reset(statement[at:])
		match := tokenPattern.FindReaderSubmatchIndex(&rest)
		if match == nil {
			return nil, errorAt(statement, at, "it has a parameter, an unclosed quote or a stray character")
		}
		for group, kind := range groupKinds {
			if kind != endToken && match[2*group] >= 0 {
				tokens = append(tokens, newToken(kind, statement[at:at+match[1]], at))
			}
		}
		at += match[1]
	}
	return append(tokens, token{offset: len(statement)}), nil
}

func newToken(kind tokenKind, text string, offset int) token {
	t := token{kind: kind, text: text, offset: offset}
	switch kind {
	case wordToken, symbolToken:
		t.key = fold(text)
	case quotedToken, stringToken:
		quote := text[len(text)-1:]
		t.text = strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
	}
	return t
}

// fold lowers only ASCII letters, as SQLite does when it compares names.
func fold(name string) string {
	folded := []byte(name)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

func errorAt(statement string, offset int, cause string) error {
	before := statement[:offset]
	column := len([]rune(before[strings.LastIndexByte(before, '\n')+1:])) + 1
	return fmt.Errorf("cannot trace the statement at line %d, column %d: %s", strings.Count(before, "\n")+1, column, cause)
}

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

func (t token) isName() bool {
	return t.kind == quotedToken || t.kind == stringToken || t.kind == wordToken && !reserved[t.key]
}
