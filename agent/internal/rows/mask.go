package rows

import (
	"regexp"
	"strings"
)

// maxLoggedBytes is how much of a statement is logged.
const maxLoggedBytes = 16 << 10

// token matches what may hold a value, also if it is never closed, and the words in which digits are no number.
var token = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)` +
	`|[xX]?'(?:[^']|'')*'?` +
	`|"(?:[^"]|"")*"?|\[[^\]]*\]?|` + "`(?:[^`]|``)*`?" +
	`|\.?[0-9](?:[eE][+-]|[\w.])*` +
	`|[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*`)

// mask returns a statement on one line, without its comments and with ? for each literal.
// A quoted name that is not known is masked too, since it is often text in the wrong quotes.
func mask(statement string, known func(name string) bool) string {
	masked := token.ReplaceAllStringFunc(statement, func(text string) string {
		switch first := text[:1]; {
		case first == "-" || first == "/":
			return " "
		case strings.ContainsAny(first, "\"`["):
			if len(text) > 2 && known(strings.ReplaceAll(text[1:len(text)-1], first+first, first)) {
				return text
			}
			return `"?"`
		case strings.Contains(text, "'") || strings.ContainsAny(first, ".0123456789"):
			return "?"
		}
		return text
	})
	if masked = strings.Join(strings.Fields(masked), " "); len(masked) > maxLoggedBytes {
		return strings.ToValidUTF8(masked[:maxLoggedBytes], "") + "…"
	}
	return masked
}
