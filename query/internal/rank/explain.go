package rank

import (
	"cmp"
	"slices"

	"aurum/profile/names"
)

// Match is one place where words of the question were found.
type Match struct {
	Kind   MatchKind
	Column string   // empty for the table itself
	Text   string   // the name, comment, note, tag or owner; empty for a value
	Words  []string // of Text, as written there
	Asked  []string // the words of the question, as typed
	Whole  bool     // a value is a whole cell, not a word in one

	worth float64
}

// Found is a table with its matches, best first, and the words of the question that it lacks.
type Found struct {
	Table   uint32
	Matches []Match
	Lacks   []string
}

// lacks returns the words of the question for which no clue is met.
func (s *searcher) lacks(met func(*clue) bool) (words []string) {
	for i, w := range s.question.words {
		covers := func(c *clue) bool {
			return (i == c.first || i == c.end-1 || !c.isPair && i > c.first && i < c.end) && c.end > 0 && met(c)
		}
		if len(w.terms) > 0 && w.weight == 1 && !w.unsought && !slices.ContainsFunc(s.clues, covers) {
			words = appendNew(words, w.typed)
		}
	}
	return words
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

// explain reads a table's texts again, so that the index need not know where each word stands.
func (s *searcher) explain(table uint32) Found {
	met := func(c *clue) bool { return c.meets(table) }
	found := Found{Table: table, Lacks: s.lacks(met)}
	clues := slices.DeleteFunc(slices.Clone(s.clues), func(c *clue) bool { return !met(c) })
	for _, t := range append(slices.Collect(s.index.namesOf(table)), s.index.notes()[table]...) {
		if s.found[table]&t.kind.set() == 0 || t.sought == "" {
			continue
		}
		if match := s.matchIn(t, clues); match.Words != nil {
			found.Matches = append(found.Matches, match)
		}
	}
	found.Matches = append(found.Matches, s.cellsOf(table, clues)...)
	slices.SortStableFunc(found.Matches, func(a, b Match) int { return cmp.Compare(b.worth, a.worth) })
	for _, kind := range [...]MatchKind{InMeaning, OnRoute} {
		if s.found[table]&kind.set() != 0 {
			found.Matches = append(found.Matches, Match{Kind: kind})
		}
	}
	found.Matches = slices.DeleteFunc(found.Matches, func(m Match) bool { return s.request.Kind != "" && m.Kind != s.request.Kind })
	return found
}

func (s *searcher) matchIn(t text, clues []*clue) Match {
	match, before, last := Match{Kind: t.kind, Column: t.column, Text: t.shown}, "", ""
	certainties := make([]float64, len(clues))
	for written := range names.Words(t.sought) {
		p := parsed{words: wordsOf(written)}
		p.complete(s.has)
		if len(p.words) == 0 {
			continue
		}
		terms := slices.Concat(p.words, p.parts, p.pairs)
		for i, c := range clues {
			certainty := c.readings[last+p.words[0]]
			if certainty > 0 && last != "" {
				match.Words = appendNew(match.Words, before)
			}
			for _, term := range terms {
				certainty = max(certainty, c.readings[term])
			}
			if certainty > 0 {
				match.Words, certainties[i] = appendNew(match.Words, written), max(certainties[i], certainty)
			}
		}
		before, last = written, p.words[len(p.words)-1]
	}
	for i, c := range clues {
		if weight := fieldOf(t.kind).weight; certainties[i] > 0 {
			match.worth += certainties[i] * c.rarity * c.weight * weight / (weight + 1)
			match.Asked = appendNew(appendNew(match.Asked, s.question.words[c.first].typed), s.question.words[c.end-1].typed)
		}
	}
	return match
}

// cellsOf gives one match for each column that holds any of the clues.
func (s *searcher) cellsOf(table uint32, clues []*clue) (matches []Match) {
	first, end := s.Catalog.ColumnsOf(table)
	for _, c := range clues {
		for _, found := range c.cells {
			if found.column < first || found.column >= end {
				continue
			}
			name := s.Catalog.Column(found.column).Name
			at := slices.IndexFunc(matches, func(m Match) bool { return m.Column == name })
			if at < 0 {
				at, matches = len(matches), append(matches, Match{Kind: InValue, Column: name})
			}
			m := &matches[at]
			m.Whole, m.worth = m.Whole || found.whole, m.worth+found.worth*c.rarity*c.weight
			// A phrase comes after its words, and stands for them.
			m.Asked = append(slices.DeleteFunc(m.Asked, func(asked string) bool {
				return slices.ContainsFunc(s.question.words[c.first:c.end], func(w word) bool { return w.typed == asked })
			}), s.question.typed(c.span))
		}
	}
	for i := range matches {
		matches[i].Asked = slices.Compact(matches[i].Asked)
	}
	return matches
}

// Contribution is one of the tables that answer together, with the words that it meets best among them.
type Contribution struct {
	Table uint32
	Words []string
}

func (s *searcher) contribution(table uint32, before, after []uint32) Contribution {
	part := Contribution{Table: table}
	for _, c := range s.clues {
		own := c.scores[table]
		if own > 0 && !c.isPair && !slices.ContainsFunc(before, func(other uint32) bool { return c.scores[other] >= own }) &&
			!slices.ContainsFunc(after, func(other uint32) bool { return c.scores[other] > own }) {
			for _, w := range s.question.words[c.first:c.end] {
				if len(w.terms) > 0 && w.weight == 1 {
					part.Words = appendNew(part.Words, w.typed)
				}
			}
		}
	}
	return part
}
