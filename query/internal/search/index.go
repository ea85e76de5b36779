// Package search finds the tables and columns that have all of a term, for SRQL. Package rank answers questions in plain words.
package search

import (
	"slices"
	"strings"
	"sync"

	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/internal/naming"
	"aurum/query/internal/spelling"
)

// Index holds the words of one catalog. Each part is built when first needed. It is safe for concurrent use.
type Index struct {
	catalog                 *catalog.Catalog
	tableWords, columnWords func() *wordIndex
	tableNotes, columnNotes func() *wordIndex // nil without notes
}

// New returns the index of a catalog.
func New(c *catalog.Catalog) *Index {
	x := &Index{catalog: c}
	x.tableWords, x.columnWords = sync.OnceValue(x.indexTableWords), sync.OnceValue(x.indexColumnWords)
	return x
}

// phrase is a name or a comment, with the columns or tables that have it. Names repeat a lot, so each is split only once.
type phrase struct {
	phraseKey
	words int
	ids   []uint32
}

type phraseKey struct {
	text      string
	isComment bool
}

type wordIndex struct {
	phrases []phrase
	byWord  map[string][]uint32 // ascending phrase numbers
	byWhole map[string][]uint32 // by the words run together, so that "zipcode" finds zip_code

	compounds map[string][]string // the run-together words that a word is a part of
	typos     spelling.Typos
}

func newWordIndex() *wordIndex {
	return &wordIndex{byWord: map[string][]uint32{}, byWhole: map[string][]uint32{}, compounds: map[string][]string{}, typos: spelling.Typos{}}
}

func indexWords(count uint32, describe func(id uint32) (name, comment string)) *wordIndex {
	index, numbers := newWordIndex(), map[phraseKey]uint32{}
	for id := range count {
		name, comment := describe(id)
		index.addPhrase(numbers, phraseKey{name, false}, id)
		index.addPhrase(numbers, phraseKey{comment, true}, id)
	}
	index.indexVocabulary()
	return index
}

// addPhrase takes ids in ascending order. numbers holds the phrases added so far.
func (w *wordIndex) addPhrase(numbers map[phraseKey]uint32, key phraseKey, id uint32) {
	if key.text == "" {
		return
	}
	number, known := numbers[key]
	if !known {
		number = w.add(key)
		numbers[key] = number
	}
	w.phrases[number].ids = appendOnce(w.phrases[number].ids, id)
}

func (w *wordIndex) add(key phraseKey) uint32 {
	number, words := uint32(len(w.phrases)), names.Tokens(key.text)
	w.phrases = append(w.phrases, phrase{phraseKey: key, words: len(words)})
	for _, word := range words {
		w.byWord[word] = appendOnce(w.byWord[word], number)
	}
	if !key.isComment {
		whole := runTogether(key.text, words)
		w.byWhole[whole] = append(w.byWhole[whole], number)
	}
	return number
}

// runTogether also gives a key to a name without words, such as "%".
func runTogether(text string, words []string) string {
	if len(words) == 0 {
		return text
	}
	return strings.Join(words, "")
}

func (w *wordIndex) withAll(words []string) []uint32 {
	if len(words) == 0 {
		return nil
	}
	numbers := slices.Clone(w.byWord[words[0]])
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words[1:]))) {
		holders := w.byWord[word]
		numbers = slices.DeleteFunc(numbers, func(number uint32) bool {
			_, found := slices.BinarySearch(holders, number)
			return !found
		})
	}
	return numbers
}

func (x *Index) indexColumnWords() *wordIndex {
	return indexWords(x.catalog.ColumnCount(), func(id uint32) (string, string) {
		column := x.catalog.Column(id)
		return column.Name, column.Comment
	})
}

func (x *Index) indexTableWords() *wordIndex {
	return indexWords(uint32(len(x.catalog.Tables)), func(id uint32) (string, string) {
		table := x.catalog.Tables[id]
		return naming.WithoutExtension(table.ID.Table), table.Comment
	})
}

func appendOnce(ascending []uint32, id uint32) []uint32 {
	if len(ascending) > 0 && ascending[len(ascending)-1] == id {
		return ascending
	}
	return append(ascending, id)
}
