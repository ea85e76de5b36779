package spelling

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// minTypoLetters keeps short words exact: one edit turns most of them into another word.
	minTypoLetters = 5
	// minPartLetters is the shortest part of a run-together word, unless it is in shortParts. Otherwise "age" would find "manage".
	minPartLetters = 4
	// maxCompoundBytes is the longest word that is tried as two.
	maxCompoundBytes = 48
)

// shortParts and usualParts count as parts of a run-together word even if no name has them as a word.
var (
	shortParts = strings.Fields("id no nr key num zip tax qty amt emp url")
	usualParts = strings.Fields("name date time year code type number price count amount")
)

// EachSplit offers the ways to cut a word in two, of which at least one part is a known word.
func EachSplit(word string, has func(string) bool, offer func(part, known string)) {
	if len(word) > maxCompoundBytes {
		return
	}
	isPart := func(part string) bool { return len(part) >= minPartLetters || slices.Contains(shortParts, part) }
	isKnown := func(part string) bool {
		return has(part) || slices.Contains(shortParts, part) || slices.Contains(usualParts, part)
	}
	for at, r := range word {
		if head, tail := word[:at], word[at:]; unicode.IsLetter(r) && isPart(head) && isPart(tail) {
			if isKnown(tail) {
				offer(head, tail)
			} else if isKnown(head) {
				offer(tail, head)
			}
		}
	}
}

// IsLetters reports a word without digits.
func IsLetters(word string) bool { return !strings.ContainsFunc(word, unicode.IsDigit) }

// Typos holds words by their number of letters, to find what a mistyped one may be.
type Typos map[int][]string

// Add takes in a word. Words come back in the order in which they were added.
func (t Typos) Add(word string) {
	if length := len([]rune(word)); IsLetters(word) {
		t[length] = append(t[length], word)
	}
}

// Of returns the words that are one edit away from a singular.
func (t Typos) Of(word string) (meant []string) {
	typed := []rune(word)
	if len(typed) < minTypoLetters || !IsLetters(word) {
		return nil
	}
	var letters []rune
	for length := len(typed) - 1; length <= len(typed)+2; length++ {
		for _, candidate := range t[length] {
			letters = letters[:0]
			for _, r := range candidate {
				letters = append(letters, r)
			}
			// A typo such as "addres" was taken for a plural and has lost its s, so compare without one too.
			stem, endsInS := letters[:length-1], letters[length-1] == 's'
			if oneEditApart(typed, letters) || endsInS && oneEditApart(typed, stem) {
				meant = append(meant, candidate)
			}
		}
	}
	return meant
}

// oneEditApart allows one letter added, dropped or changed, or two neighbours swapped.
func oneEditApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
