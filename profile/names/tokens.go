// Package names compares the names of columns and tables, whatever their spelling style.
package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Tokens splits a name into words at punctuation, digits and changes of case. The words are lower case and singular,
// and common abbreviations are spelt out, so custID and customer_ids give the same tokens.
func Tokens(name string) []string {
	var tokens []string
	for _, run := range strings.FieldsFunc(norm.NFC.String(name), isSeparator) {
		letters, start := []rune(run), 0
		for end := 1; end <= len(letters); end++ {
			if end == len(letters) || startsWord(letters, end) {
				tokens = appendWord(tokens, strings.ToLower(string(letters[start:end])))
				start = end
			}
		}
	}
	return tokens
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func startsWord(letters []rune, i int) bool {
	before, here, rest := letters[i-1], letters[i], letters[i+1:]
	switch {
	case unicode.IsMark(here):
		return false
	case unicode.IsDigit(before) != unicode.IsDigit(here), unicode.Is(unicode.Han, before) != unicode.Is(unicode.Han, here):
		return true
	case !unicode.IsUpper(here):
		return false
	case !unicode.IsUpper(before):
		return true
	}
	// The last capital of an acronym starts the next word (HTTPServer), unless only a plural follows (IDs).
	plural := len(rest) > 0 && rest[0] == 's' && (len(rest) == 1 || !unicode.IsLower(rest[1]))
	return len(rest) > 0 && unicode.IsLower(rest[0]) && !plural
}

func appendWord(tokens []string, word string) []string {
	word = Singular(word)
	if full, ok := abbreviations[word]; ok {
		return append(tokens, strings.Fields(full)...)
	}
	return append(tokens, word)
}
