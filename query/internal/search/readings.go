package search

import (
	"slices"
	"strings"

	"aurum/profile/names"
	"aurum/query/internal/spelling"
)

// reading is one way to find some words of a term: as these words of the catalog.
type reading struct {
	words []string
	// covers is how many words of a name the reading accounts for.
	covers, certainty float64
}

func (w *wordIndex) has(word string) bool { return w.byWord[word] != nil }

// indexVocabulary prepares for run-together words and typos, once every name is in.
func (w *wordIndex) indexVocabulary() {
	for word := range w.byWord {
		w.typos.Add(word)
		spelling.EachSplit(word, w.has, func(part, known string) {
			for _, text := range [...]string{part, known} {
				key := strings.Join(names.Tokens(text), "")
				w.compounds[key] = append(w.compounds[key], word)
			}
		})
	}
	for _, words := range w.compounds {
		slices.Sort(words)
	}
	for _, words := range w.typos {
		slices.Sort(words)
	}
}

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
	spelling.EachSplit(joined, w.has, func(part, known string) {
		if parts := names.Tokens(part + " " + known); len(words) == 1 {
			add(float64(len(parts)), parts...)
		}
	})
	return readings
}

// typosOf reads a word as each word of the catalog that is one edit away.
func (w *wordIndex) typosOf(word string) (readings []reading) {
	for _, meant := range w.typos.Of(word) {
		readings = append(readings, reading{[]string{meant}, 1, byTypo})
	}
	return readings
}
