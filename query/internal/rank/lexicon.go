package rank

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"aurum/query/internal/spelling"
)

// posting says how much one table has of a word.
type posting struct {
	table uint32
	count float32
	kinds kinds
}

// lexicon holds the words of some texts. Two that stand together in a name are also kept run together, as a pair.
type lexicon struct {
	words, pairs map[string][]posting
	sorted       []string
	byStem       map[string][]string
	typos        spelling.Typos
}

// parsed is the terms of one text.
type parsed struct{ words, parts, pairs []string }

func newLexicon(tables int, textsOf func(table uint32) iter.Seq[text]) *lexicon {
	l := &lexicon{words: map[string][]posting{}, pairs: map[string][]posting{}, byStem: map[string][]string{}, typos: spelling.Typos{}}
	// Names repeat a lot, so each is split only once.
	texts, known := map[string]*parsed{}, map[string]bool{}
	for table := range uint32(tables) {
		for t := range textsOf(table) {
			if texts[t.sought] == nil {
				texts[t.sought] = &parsed{words: wordsOf(t.sought)}
				for _, word := range texts[t.sought].words {
					known[word] = true
				}
			}
		}
	}
	for _, p := range texts {
		p.complete(func(word string) bool { return known[word] })
	}
	for table := range uint32(tables) {
		lengths := map[MatchKind]float64{}
		for t := range textsOf(table) {
			lengths[t.kind] += float64(len(texts[t.sought].words))
		}
		for t := range textsOf(table) {
			f, p := fieldOf(t.kind), texts[t.sought]
			one := posting{table, float32(f.weight / (1 - f.byLength + f.byLength*lengths[t.kind]/f.usual)), t.kind.set()}
			post(l.words, p.words, one)
			post(l.pairs, p.pairs, one)
			one.count *= partShare
			post(l.words, p.parts, one)
		}
	}
	l.sorted = slices.Sorted(maps.Keys(l.words))
	for _, word := range l.sorted {
		stem := stemOf(word)
		l.byStem[stem] = append(l.byStem[stem], word)
		l.typos.Add(word)
	}
	return l
}

// maxPairedWords is the length of the longest text whose neighbouring words are kept as pairs. A longer one is prose.
const maxPairedWords = 8

func (p *parsed) complete(isKnown func(string) bool) {
	for i, word := range p.words {
		spelling.EachSplit(word, isKnown, func(part, known string) { p.parts = append(p.parts, wordsOf(part+" "+known)...) })
		if i > 0 && len(p.words) <= maxPairedWords {
			p.pairs = append(p.pairs, p.words[i-1]+word)
		}
	}
	slices.Sort(p.parts)
	p.parts = slices.Compact(p.parts)
}

func post(index map[string][]posting, terms []string, one posting) {
	for _, term := range terms {
		if list := index[term]; len(list) > 0 && list[len(list)-1].table == one.table {
			list[len(list)-1].count += one.count
			list[len(list)-1].kinds |= one.kinds
		} else {
			index[term] = append(list, one)
		}
	}
}

func stemOf(word string) string { return english.Stem(word, true) }

// startingWith returns the words that go on from a start.
func (l *lexicon) startingWith(start string) []string {
	first, whole := slices.BinarySearch(l.sorted, start)
	if whole {
		first++
	}
	count, _ := slices.BinarySearchFunc(l.sorted[first:], start, func(word, start string) int {
		if strings.HasPrefix(word, start) {
			return -1
		}
		return 1
	})
	return l.sorted[first : first+count]
}
