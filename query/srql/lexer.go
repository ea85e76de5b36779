package srql

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tabWidth is the distance between tab stops when indents are compared.
const tabWidth = 8

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	keywordToken
	markToken // punctuation
	stringToken
	numberToken
)

type token struct {
	Pos
	kind       tokenKind
	text       string // as written
	startsLine bool
	indent     int // of the token's line
}

// is reports whether the token is the given keyword or punctuation.
func (t token) is(text string) bool { return t.text == text }

func (t token) String() string {
	switch t.kind {
	case endToken:
		return "the end of the query"
	case stringToken:
		return "a string"
	case numberToken:
		return "a number"
	default:
		return fmt.Sprintf("%.40q", t.text)
	}
}

var numberPattern = regexp.MustCompile(`^-?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?`)

// scan splits a program into tokens. The last is an endToken, placed just after the one before it.
func scan(program *Program) ([]token, error) {
	var tokens []token
	text, end := program.Text, 0
	startsLine, indent := true, 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == '\n':
			startsLine, indent = true, 0
		case r == '#':
			comment, _, _ := strings.Cut(text[at:], "\n")
			size = len(comment)
		case r == '\uFEFF': // a byte order mark
		case unicode.IsSpace(r):
			if startsLine && r == '\t' {
				indent += tabWidth - indent%tabWidth
			} else if startsLine {
				indent++
			}
		default:
			next, err := scanToken(program, Pos(at))
			if err != nil {
				return nil, err
			}
			next.startsLine, next.indent = startsLine, indent
			tokens = append(tokens, next)
			size, startsLine = len(next.text), false
			end = at + size
		}
		at += size
	}
	return append(tokens, token{Pos: Pos(end), startsLine: true}), nil
}

func scanToken(program *Program, at Pos) (token, error) {
	rest := program.Text[at:]
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case strings.ContainsRune("()[],;=:", r):
		return token{Pos: at, kind: markToken, text: rest[:1]}, nil
	case r == '"':
		return scanString(program, at)
	case r == '_' || unicode.IsLetter(r):
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, continuesName))]
		switch word {
		case string(And), string(Or), string(Except), "return", "true", "false":
			return token{Pos: at, kind: keywordToken, text: word}, nil
		}
		return token{Pos: at, kind: nameToken, text: word}, nil
	}
	if number := numberPattern.FindString(rest); number != "" {
		return token{Pos: at, kind: numberToken, text: number}, nil
	}
	return token{}, program.ErrorAt(at, "unexpected character "+strconv.QuoteRune(r), adviceOnCharacter(r))
}

func continuesName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func adviceOnCharacter(r rune) string {
	switch r {
	case '\'', '`', '‘', '’', '“', '”':
		return `put strings in straight double quotes: "orders"`
	case '&':
		return "write AND"
	case '|', '+':
		return "write OR"
	case '-':
		return "write EXCEPT, or put the whole name in double quotes"
	default:
		return `put names and values in double quotes: "orders.csv:id"`
	}
}

func scanString(program *Program, at Pos) (token, error) {
	rest := program.Text[at:]
	for i := 1; i < len(rest) && rest[i] != '\n' && rest[i] != '\r'; i++ {
		switch c := rest[i]; {
		case c == '"':
			return token{Pos: at, kind: stringToken, text: rest[:i+1]}, nil
		case c < ' ':
			return token{}, program.ErrorAt(at+Pos(i), "a control character in a string", fmt.Sprintf(`write it as \u%04x`, c))
		case c == '\\':
			length := len(`\n`)
			if strings.HasPrefix(rest[i:], `\u`) {
				length = len(`\u0000`)
			}
			if i+length > len(rest) || !json.Valid([]byte(`"`+rest[i:i+length]+`"`)) {
				return token{}, program.ErrorAt(at+Pos(i), "unknown escape in a string", `strings use JSON's escapes: write \\ for a backslash`)
			}
			i += length - 1
		}
	}
	return token{}, program.ErrorAt(at, "this string is never closed", `end it with " on the same line`)
}

// Quote writes a text as a string literal.
func Quote(text string) string { return `"` + Escape(text) + `"` }

// Escape writes a text as the inside of a string literal.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			escaped.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&escaped, `\u%04x`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
