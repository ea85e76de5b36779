package export

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"aurum/query/internal/unique"
)

var notWord = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// word makes a name that needs no quotes in any format.
func word(text string) string {
	plain := notWord.ReplaceAllString(text, "_")
	if plain != text {
		plain = strings.Trim(plain, "_")
	}
	if plain = cmp.Or(plain, "x"); unicode.IsDigit(rune(plain[0])) {
		plain = "_" + plain
	}
	return plain[:min(len(plain), unique.MaxBytes)]
}

// words gives each text a distinct plain name. Texts that are plain already come first, and so keep their names.
func words(taken unique.Names, texts []string) []string {
	made := make([]string, len(texts))
	for _, unchanged := range []bool{true, false} {
		for i, text := range texts {
			if plain := word(text); (plain == text) == unchanged {
				made[i] = taken.Claim(plain)
			}
		}
	}
	return made
}

func unprintable(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// oneLine spells out what would end a comment or steer a terminal. Backslashes are doubled, so texts stay distinct.
func oneLine(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unprintable(r) || r == '\\' {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}

func each(texts []string, spell func(string) string) []string {
	spelt := make([]string, len(texts))
	for i, text := range texts {
		spelt[i] = spell(text)
	}
	return spelt
}

// locate gives each table's schema and name in a database. Files of one source that share a stem keep their whole names.
func locate(tables []*Table) map[*Table][2]string {
	located, counts := map[*Table][2]string{}, map[[3]string]int{}
	for _, table := range tables {
		schema, name := table.Located()
		located[table] = [2]string{schema, name}
		counts[[3]string{table.Source(), schema, name}]++
	}
	for table, at := range located {
		if counts[[3]string{table.Source(), at[0], at[1]}] > 1 {
			located[table] = [2]string{at[0], table.ID.Table}
		}
	}
	return located
}
