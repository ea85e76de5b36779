package search

import (
	"maps"
	"slices"

	"aurum/profile/names"
	"aurum/query/internal/drs"
)

// MaxTermWords is the length of the longest term that is sought word by word. A longer one must be a whole name.
const MaxTermWords = 32

// The scores of a term. A name or a cell that is just the term has 1.
const (
	partOfName = 0.5 // a name falls towards this as it gains other words
	inComment  = 0.4
	wordOfCell = 0.5 // a value that is only a word in a longer cell

	// Any match as typed scores over partOfName, so it outranks every synonym, and a synonym every typo.
	bySynonym = partOfName
	byTypo    = bySynonym * partOfName
)

// hit is a name or a comment that a term matched. Its slices must not be changed.
type hit struct {
	// IDs are the columns or tables that have it.
	IDs       []uint32
	Certainty float64

	phraseKey
	words []string // nil if all of the text matched
}

// matched returns the words that matched, as they are written in the name or comment.
func (h hit) matched() (matched []string) {
	if h.words == nil {
		return []string{h.text}
	}
	sought := func(word string) bool { return slices.Contains(h.words, word) }
	for written := range names.Words(h.text) {
		if slices.ContainsFunc(names.Tokens(written), sought) && !slices.Contains(matched, written) {
			matched = append(matched, written)
		}
	}
	return matched
}

// Names returns the columns or tables whose name, comment or note has every word of the term. One may match twice.
// It adds the words that matched to details, unless that is nil.
func (x *Index) Names(grain drs.Grain, term string, glossary Glossary, details map[uint32]drs.Detail) (matches []drs.Match) {
	for _, hit := range x.find(grain, term, glossary) {
		words := hit.matched()
		for _, id := range hit.IDs {
			matches = append(matches, drs.Match{ID: id, Term: term, Certainty: hit.Certainty})
			if details != nil {
				details[id] = drs.Detail{Matched: drs.WithWords(details[id].Matched, words)}
			}
		}
	}
	return matches
}

func (x *Index) find(grain drs.Grain, term string, glossary Glossary) (hits []hit) {
	for _, w := range x.wordsOf(grain) {
		s := termSearch{wordIndex: w, isKnown: x.hasWord, glossary: glossary, words: names.Tokens(term)}
		hits = append(hits, s.hits(term)...)
	}
	return hits
}

func (s *termSearch) hits(term string) (hits []hit) {
	progress := s.run()
	for _, number := range s.byWhole[runTogether(term, s.words)] {
		if p := s.phrases[number]; s.certainty(p, progress[number]) < 1 {
			hits = append(hits, hit{IDs: p.ids, Certainty: 1, phraseKey: p.phraseKey})
			delete(progress, number)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(progress)) {
		p, found := s.phrases[number], progress[number]
		hits = append(hits, hit{IDs: p.ids, Certainty: s.certainty(p, found), phraseKey: p.phraseKey, words: found.words})
	}
	return hits
}

// termSearch is the search for one term.
type termSearch struct {
	*wordIndex
	isKnown  func(word string) bool // in any index
	glossary Glossary
	words    []string
}

func (s *termSearch) certainty(p phrase, found reading) float64 {
	switch {
	case found.words == nil:
		return 0
	case p.isComment:
		return found.certainty * inComment
	}
	return found.certainty * (partOfName + (1-partOfName)*min(1, found.covers/float64(p.words)))
}

// run goes through the term from left to right, and keeps for each phrase its best reading of the words so far.
func (s *termSearch) run() map[uint32]reading {
	if len(s.words) > MaxTermWords {
		return nil
	}
	upTo := make([]map[uint32]reading, len(s.words)+1)
	for end := 1; end <= len(s.words); end++ {
		upTo[end] = map[uint32]reading{}
		for start := range end {
			if start > 0 && len(upTo[start]) == 0 {
				continue
			}
			for _, next := range s.readings(s.words[start:end]) {
				s.extend(upTo[start], next, upTo[end])
			}
		}
	}
	return upTo[len(s.words)]
}

// extend adds a reading to each phrase that has its words. Before is nil at the start of the term.
func (s *termSearch) extend(before map[uint32]reading, next reading, after map[uint32]reading) {
	for _, number := range s.withAll(next.words) {
		whole := next
		if before != nil {
			earlier, found := before[number]
			if !found {
				continue
			}
			whole = reading{slices.Concat(earlier.words, next.words), earlier.covers + next.covers, min(earlier.certainty, next.certainty)}
		}
		if best := after[number]; whole.certainty > best.certainty || whole.certainty == best.certainty && whole.covers > best.covers {
			after[number] = whole
		}
	}
}

func (s *termSearch) readings(words []string) []reading {
	readings := s.readingsOf(words, 1)
	synonyms := s.glossary.Synonyms(words)
	for _, synonym := range synonyms {
		readings = append(readings, s.readingsOf(synonym, bySynonym)...)
	}
	if len(words) > 1 || len(readings) > 0 || len(synonyms) > 0 || s.byWhole[words[0]] != nil {
		return readings
	}
	if typos := s.typosOf(words[0]); len(typos) > 0 && !s.isKnown(words[0]) {
		return typos
	}
	return nil
}
