package sql

import (
	"strings"

	"aurum/query/internal/sqltoken"
)

// maxLoggedBytes is how much of a statement is logged.
const maxLoggedBytes = 16 << 10

// Mask returns a statement for a log: on one line, without its comments and with ? for each literal.
// A quoted name that is not known is masked too, since it is often text in the wrong quotes.
func Mask(statement string, known func(name string) bool) string {
	var out strings.Builder
	end := 0
	for _, t := range sqltoken.Split(statement) {
		if t.Start > end {
			out.WriteByte(' ')
		}
		switch end = t.End; {
		case t.Kind == sqltoken.Word, t.Kind == sqltoken.Symbol, t.Kind == sqltoken.QuotedName && known(t.Text):
			out.WriteString(statement[t.Start:t.End])
		case t.Kind == sqltoken.QuotedName:
			out.WriteString(`"?"`)
		default:
			out.WriteByte('?')
		}
	}
	masked := strings.Join(strings.Fields(out.String()), " ")
	if len(masked) > maxLoggedBytes {
		return strings.ToValidUTF8(masked[:maxLoggedBytes], "") + "…"
	}
	return masked
}
