package survey

import (
	"iter"
	"regexp"
	"strings"
)

// pieces matches what hides a semicolon or differs between two runs of a statement. Its groups are: what is kept, what
// is dropped, a dbt table, a text, a value or a parameter, and the end of a statement.
func pieces(text, comment string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)("[^"]*"|` + "`[^`]*`" + `|::|[0-9]*[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*)` +
		`|(--[^\n]*|/\*.*?\*/|\{#.*?#\}|\{%.*?%\}|\{\{\s*config\(.*?\}\}|(?m:^[ \t]*[#\\][^\n]*)` + comment + `)` +
		`|(\{\{\s*(?:ref|source)\(.*?\}\})` +
		`|(` + text + `|\$\$.*?\$\$|\$\w*[A-Za-z]\w*\$.*?\$\w*[A-Za-z]\w*\$)` +
		`|(\d{3,}(?:\.\d+)?|\?|%s|%\(\w+\)s|:[A-Za-z_]\w*|\{\{.*?\}\}|\$?\{\w*\}|, *\.\.\.|\.\.\. *\))` +
		`|(;)`)
}

var (
	standardPieces = pieces(`'(?:[^']|'')*'`, "")
	mysqlPieces    = pieces(`'(?:[^'\\]|''|\\.)*'`, `|#[^\n]*`)
	quotedWord     = regexp.MustCompile(`['"]([^'"]+)['"]`)
	// mayRead spares the parsers the statements that name no table to read.
	mayRead = regexp.MustCompile(`(?i)\b(from|join|using|table)\b`)
)

// statementsOf splits a script, and takes the literals, parameters and templates out of each statement.
func statementsOf(script string, mysql bool) iter.Seq[string] {
	pattern := standardPieces
	if mysql {
		pattern = mysqlPieces
	}
	return func(yield func(string) bool) {
		var statement strings.Builder
		end := func() bool {
			text := strings.TrimSpace(statement.String())
			statement.Reset()
			return text == "" || yield(text)
		}
		done := 0
		for _, at := range pattern.FindAllStringSubmatchIndex(script, -1) {
			statement.WriteString(script[done:at[0]])
			piece := script[at[0]:at[1]]
			switch done = at[1]; {
			case at[2] >= 0 && piece == "GO" && isOwnLine(script, at[0], at[1]), at[12] >= 0:
				if !end() {
					return
				}
			case at[2] >= 0:
				statement.WriteString(piece)
			case at[4] >= 0, piece[0] == ',':
				statement.WriteByte(' ')
			case at[6] >= 0:
				statement.WriteString(dbtTable(piece))
			case at[8] >= 0:
				statement.WriteString("''")
			case piece[0] == '.':
				statement.WriteString("100)")
			default:
				statement.WriteString("100")
			}
		}
		statement.WriteString(script[done:])
		end()
	}
}

func isOwnLine(script string, start, end int) bool {
	return (start == 0 || script[start-1] == '\n') && (end == len(script) || script[end] == '\n' || script[end] == '\r')
}

// dbtTable is the table that ref('x') or source('s', 'x') stands for.
func dbtTable(call string) string {
	words := quotedWord.FindAllStringSubmatch(call, -1)
	if words == nil {
		return "unknown"
	}
	return words[len(words)-1][1]
}
