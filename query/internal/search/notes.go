package search

import (
	"maps"
	"slices"
	"sync"

	"aurum/query/internal/drs"
)

// WithNotes returns an index that also searches further texts of tables or columns, as it does their comments.
// They have an index of their own, so a new note does not cost indexing every name again.
func (x *Index) WithNotes(texts func(drs.Grain) map[uint32][]string) *Index {
	next := *x
	next.tableNotes = sync.OnceValue(func() *wordIndex { return indexNotes(texts(drs.Tables)) })
	next.columnNotes = sync.OnceValue(func() *wordIndex { return indexNotes(texts(drs.Columns)) })
	return &next
}

func indexNotes(texts map[uint32][]string) *wordIndex {
	index, numbers := newWordIndex(), map[phraseKey]uint32{}
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		for _, text := range texts[id] {
			index.addBearer(numbers, phraseKey{text, true}, id)
		}
	}
	index.indexVocabulary()
	return index
}

// wordsOf returns the indexes that a search at one grain reads.
func (x *Index) wordsOf(grain drs.Grain) []*wordIndex {
	names, notes := x.columnWords, x.columnNotes
	if grain == drs.Tables {
		names, notes = x.tableWords, x.tableNotes
	}
	if notes == nil {
		return []*wordIndex{names()}
	}
	return []*wordIndex{names(), notes()}
}

// hasWord reports whether any name, comment or note has a word, which is then no typo.
func (x *Index) hasWord(word string) bool {
	has := func(w *wordIndex) bool { return w.byWord[word] != nil }
	return slices.ContainsFunc(x.wordsOf(drs.Tables), has) || slices.ContainsFunc(x.wordsOf(drs.Columns), has)
}
