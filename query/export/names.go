package export

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// maxWordBytes leaves room for a number within the 63 bytes at which PostgreSQL cuts a name.
const maxWordBytes = 56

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
	return plain[:min(len(plain), maxWordBytes)]
}

// names hands out names that differ in more than letter case.
type names map[string]int

func (n names) claim(wish string) string {
	name, key := wish, strings.ToLower(wish)
	for n[strings.ToLower(name)] > 0 {
		n[key]++
		name = wish + "_" + strconv.Itoa(n[key])
	}
	n[strings.ToLower(name)] = 1
	return name
}

// words gives each text a word of its own. A text that is a word already has the first claim to it.
func (n names) words(texts []string) []string {
	words := make([]string, len(texts))
	for _, unchanged := range []bool{true, false} {
		for i, text := range texts {
			if plain := word(text); (plain == text) == unchanged {
				words[i] = n.claim(plain)
			}
		}
	}
	return words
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
		counts[[3]string{table.source(), schema, name}]++
	}
	for table, at := range located {
		if counts[[3]string{table.source(), at[0], at[1]}] > 1 {
			located[table] = [2]string{at[0], table.ID.Table}
		}
	}
	return located
}
