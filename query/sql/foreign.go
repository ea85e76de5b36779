package sql

import (
	"strings"

	"aurum/query/internal/sqltoken"
)

// misleadingCasts are types that SQLite does not know. It would cast to a number, so that a date became its year.
var misleadingCasts = map[string]string{
	"date": "date(x)", "timestamp": "datetime(x)", "timestamptz": "datetime(x)", "datetime": "datetime(x)", "datetime2": "datetime(x)",
	"time": "time(x)", "string": "CAST(x AS TEXT)", "uuid": "CAST(x AS TEXT)", "json": "json(x)", "jsonb": "json(x)",
	"interval": "a modifier, as in date(x, '+1 day')",
}

// checkCasts refuses a cast that SQLite would run with another meaning.
func checkCasts(tokens []sqltoken.Token) error {
	var inCast []bool // for each open bracket
	for i := 1; i < len(tokens)-1; i++ {
		switch t := tokens[i]; {
		case t.Is("("):
			inCast = append(inCast, tokens[i-1].Is("cast"))
		case len(inCast) == 0:
		case t.Is(")"):
			inCast = inCast[:len(inCast)-1]
		case t.Is("as") && inCast[len(inCast)-1]:
			if to := sqltoken.Fold(tokens[i+1].Text); misleadingCasts[to] != "" {
				return statementErrorf("CAST(x AS %s) gives a number in SQLite's SQL: use %s", strings.ToUpper(to), misleadingCasts[to])
			}
		}
	}
	return nil
}

// adviceOn names SQLite's form of the first thing in a statement that only other engines understand.
func adviceOn(statement string) string {
	tokens := sqltoken.Split(statement)
	for i := 0; i < len(tokens)-1; i++ {
		switch t, next := tokens[i], tokens[i+1]; {
		case t.Is("ilike"):
			return "; for ILIKE write LIKE, which ignores the case of ASCII letters"
		case t.Is("extract", "date_part", "year", "month") && next.Is("("):
			return "; for EXTRACT(year FROM x) write CAST(strftime('%Y', x) AS INTEGER), with %m for the month and %d for the day"
		case t.Is("date", "timestamp", "timestamptz") && next.Kind == sqltoken.String:
			return "; for DATE '2024-01-31' or TIMESTAMP '…' write just the text, '2024-01-31'"
		case t.Is("interval") && (next.Kind == sqltoken.String || next.Kind == sqltoken.Number):
			return "; for x + INTERVAL '1 day' write date(x, '+1 day')"
		case strings.HasPrefix(statement[t.Start:], "::"):
			return "; for x::integer write CAST(x AS INTEGER), and for x::date write date(x)"
		}
	}
	return ""
}

// quoteWide makes text of each integer beyond 64 bits, which SQLite would round.
func quoteWide(statement string) string {
	var out strings.Builder
	copied := 0
	for _, t := range sqltoken.Split(statement) {
		// The least integer is written as a minus before one that is too great.
		if t.Kind == sqltoken.Number && isWideInteger([]byte(t.Text)) && !strings.HasSuffix(statement[:t.Start], "-") {
			out.WriteString(statement[copied:t.Start] + "'" + t.Text + "'")
			copied = t.End
		}
	}
	return out.String() + statement[copied:]
}
