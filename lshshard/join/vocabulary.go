package join

import (
	"unicode/utf8"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// shortestPart is the fewest letters of an abbreviation, or of a known word within a longer one.
	shortestPart = 3
	// shortestWord is the fewest letters of a part whose other part is unknown.
	shortestWord = 4
	// habitual is how many tables must do a thing for it to be their source's habit.
	habitual = 3
)

// vocabulary is what a source's names show of its own way of naming, in whatever language.
type vocabulary struct {
	known   map[string]bool // every word of its names
	modules map[string]bool // first words of many tables' names, which name no table themselves
	markers map[string]bool // its own words for "id", as co in CO_GRUPO
}

// tokenCache holds the words of each name, since most names recur.
type tokenCache map[string][]string

func (c tokenCache) of(name string) []string {
	tokens, known := c[name]
	if !known {
		tokens = names.Tokens(name)
		c[name] = tokens
	}
	return tokens
}

// title is what a table's name says, whatever its source's habits.
type title struct {
	stem, folder string
	words        []string
	marker       string
}

var titles = catalog.NewTrait(func(table *catalog.Table) *title {
	t := &title{stem: names.TableStem(table.ID.Table), folder: role.Folder(table.ID).Table}
	t.words = names.Tokens(t.stem)
	t.marker = markerOf(table, t.words)
	return t
})

func newVocabulary(cat *catalog.Catalog, tables []uint32, tokens tokenCache) *vocabulary {
	v := &vocabulary{make(map[string]bool, len(tables)), map[string]bool{}, map[string]bool{}}
	opening, whole, seen := map[string]int{}, map[string]bool{}, make(map[string]bool, len(tables))
	marking, named := map[string]int{}, map[string]bool{}
	for _, t := range tables {
		table, title := cat.Tables[t], titles.Of(cat, t)
		for i := range table.Columns {
			if name := table.Columns[i].Name; !named[name] {
				named[name] = true
				for _, word := range tokens.of(name) {
					v.known[word] = true
				}
			}
		}
		stem, words := title.stem, title.words
		for _, word := range words {
			v.known[word] = true
		}
		if seen[stem] {
			continue
		}
		if seen[stem] = true; len(words) == 1 {
			whole[words[0]] = true
		} else if len(words) > 1 && !isFillerWord(words[len(words)-1]) {
			opening[words[0]]++
		}
		if title.marker != "" {
			marking[title.marker]++
		}
	}
	for word, count := range opening {
		v.modules[word] = count >= habitual && !whole[word]
	}
	for word, count := range marking {
		v.markers[word] = count >= habitual
	}
	return v
}

// markerOf returns the word that a table's first column adds to the table's name, if that column is its key.
func markerOf(table *catalog.Table, tableWords []string) string {
	if PrimaryColumn(table) != 0 || len(tableWords) == 0 {
		return ""
	}
	words := names.Tokens(table.Columns[0].Name)
	if len(words) < 2 {
		return ""
	}
	marker := ""
	for _, word := range words {
		if isIdentifierWord(word) || isKindWord(word) {
			return ""
		}
		if matchAmong(word, tableWords) == different {
			if marker != "" {
				return ""
			}
			marker = word
		}
	}
	return marker
}

func (v *vocabulary) identifies(word string) bool { return isIdentifierWord(word) || v.markers[word] }

// words takes apart the tokens of a column's name that are several words run together.
func (v *vocabulary) words(tokens []string) (words []string) {
	for i, token := range tokens {
		stem, cut := token, false
		if i == len(tokens)-1 && !v.identifies(token) {
			stem, cut = cutIdentifier(token)
		}
		if words = append(words, v.split(withoutTbl(stem))...); cut {
			words = append(words, "id")
		}
	}
	return words
}

// split takes a word such as devicerole apart, if the source uses its end as a word too.
func (v *vocabulary) split(word string) []string {
	if isIdentifierWord(word) || isRoleWord(word) || isMeasureWord(word) {
		return []string{word}
	}
	best := 0
	for at := shortestPart; at <= len(word)-shortestPart; at++ {
		start, end := word[:at], word[at:]
		if !v.known[end] || isFillerWord(end) || utf8.RuneCountInString(start) < shortestPart || utf8.RuneCountInString(end) < shortestPart {
			continue
		}
		if v.known[start] {
			return append(v.split(start), v.split(end)...)
		}
		if best == 0 && min(len(start), len(end)) >= shortestWord {
			best = at
		}
	}
	if best == 0 {
		return []string{word}
	}
	return append(v.split(word[:best]), v.split(word[best:])...)
}
