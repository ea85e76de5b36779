package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"aurum/profile/names"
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

// reading is one way to find some words of a term: as these words of the catalog.
type reading struct {
	words []string
	// covers is how many words of a name the reading accounts for.
	covers, certainty float64
}

// eachSplit offers the ways to cut a word in two, of which at least one part is a known word.
func (w *wordIndex) eachSplit(word string, offer func(part, known string)) {
	if len(word) > maxCompoundBytes {
		return
	}
	isPart := func(part string) bool { return len(part) >= minPartLetters || slices.Contains(shortParts, part) }
	isKnown := func(part string) bool {
		return w.byWord[part] != nil || slices.Contains(shortParts, part) || slices.Contains(usualParts, part)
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

// indexVocabulary prepares for run-together words and typos, once every name is in.
func (w *wordIndex) indexVocabulary() {
	for word := range w.byWord {
		length := utf8.RuneCountInString(word)
		if isLetters(word) {
			w.byLength[length] = append(w.byLength[length], word)
		}
		w.eachSplit(word, func(part, known string) {
			for _, text := range [...]string{part, known} {
				key := strings.Join(names.Tokens(text), "")
				w.compounds[key] = append(w.compounds[key], word)
			}
		})
	}
	for _, words := range w.compounds {
		slices.Sort(words)
	}
	for _, words := range w.byLength {
		slices.Sort(words)
	}
}

func isLetters(word string) bool { return !strings.ContainsFunc(word, unicode.IsDigit) }

// readingsOf finds words as they are, run together, inside a longer word, or taken apart.
func (w *wordIndex) readingsOf(words []string, certainty float64) (readings []reading) {
	add := func(covers float64, words ...string) {
		if !slices.ContainsFunc(words, func(word string) bool { return w.byWord[word] == nil }) {
			readings = append(readings, reading{words, covers, certainty})
		}
	}
	add(float64(len(words)), words...)
	joined := strings.Join(words, "")
	if len(words) > 1 {
		add(1, joined)
	}
	for _, compound := range w.compounds[joined] {
		add(0.5, compound)
	}
	w.eachSplit(joined, func(part, known string) {
		if parts := names.Tokens(part + " " + known); len(words) == 1 {
			add(float64(len(parts)), parts...)
		}
	})
	return readings
}

// typosOf reads a word as each word of the catalog that is one edit away.
func (w *wordIndex) typosOf(word string) (readings []reading) {
	typed := []rune(word)
	if len(typed) < minTypoLetters || !isLetters(word) {
		return nil
	}
	var letters []rune
	for length := len(typed) - 1; length <= len(typed)+2; length++ {
		for _, candidate := range w.byLength[length] {
			letters = letters[:0]
			for _, r := range candidate {
				letters = append(letters, r)
			}
			// A typo such as "addres" was taken for a plural and has lost its s, so compare without one too.
			stem, endsInS := letters[:length-1], letters[length-1] == 's'
			if oneEditApart(typed, letters) || endsInS && oneEditApart(typed, stem) {
				readings = append(readings, reading{[]string{candidate}, 1, byTypo})
			}
		}
	}
	return readings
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
