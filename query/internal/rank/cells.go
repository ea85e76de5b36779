package rank

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/values"
	"aurum/query/internal/search"
	"aurum/query/internal/spelling"
)

// MaxValueHashes is how many hashes one question sends to each site. A word takes about two.
const MaxValueHashes = 32

// cell is a column that holds what a clue asks for.
type cell struct {
	column uint32
	whole  bool
	worth  float64
}

// sought is the hashes of one clue.
type sought struct {
	*clue
	hashes []uint64
	// loose is how many of the last hashes find another spelling, or a piece.
	loose int
	// worth is that of a whole cell, beside 1 for the best of names.
	worth float64
}

// seekCells looks for the words that are likeliest to be values, as far as the limit allows.
func (s *searcher) seekCells(ctx context.Context) error {
	var hashes []uint64
	var askers [][]asker
	skipped := 0
	for _, one := range s.soughtCells() {
		fresh := slices.DeleteFunc(slices.Clone(one.hashes), func(hash uint64) bool { return slices.Contains(hashes, hash) })
		if len(hashes)+len(fresh) > MaxValueHashes {
			if one.end-one.first == 1 && !s.question.words[one.first].unsought {
				s.question.words[one.first].unsought = true
				skipped++
			}
			continue
		}
		hashes, askers = append(hashes, fresh...), append(askers, make([][]asker, len(fresh))...)
		for i, hash := range one.hashes {
			at := slices.Index(hashes, hash)
			askers[at] = append(askers[at], asker{one, i >= len(one.hashes)-one.loose})
		}
	}
	if skipped > 0 {
		s.warn(fmt.Sprintf("the question is long, so %d of its words were sought in names and notes, but not in values", skipped))
	}
	return search.EachHolder(ctx, s.Reader, hashes, func(hash int, column uint32, whole bool) {
		share := wordOfCell
		if c := s.Catalog.Column(column); whole {
			share = when(c.Distinct == c.Values && c.Distinct >= minKeyValues, keyCell, 1)
		}
		for _, a := range askers[hash] {
			a.cells = append(a.cells, cell{column, whole && !a.loosely, a.worth * share})
		}
	})
}

type asker struct {
	sought
	loosely bool
}

// soughtCells lists what may be in cells, the likeliest first.
func (s *searcher) soughtCells() (all []sought) {
	q, seen := s.question, map[string]bool{}
	seek := func(c *clue, text string) {
		if text = strings.ToLower(text); !seen[text] {
			seen[text], all = true, append(all, s.soughtAs(c, text))
		}
	}
	// A cell of several words is a clue of its own, beside those of its words.
	several := func(at span, text string, words int) {
		s.clues = append(s.clues, &clue{span: at, weight: min(float64(words), maxCellWords)})
		seek(s.clues[len(s.clues)-1], text)
	}
	words := slices.DeleteFunc(slices.Clone(s.clues), func(c *clue) bool { return c.isPair })
	for _, at := range q.phrases() {
		several(at, q.typed(at), at.end-at.first)
	}
	for i, w := range q.words {
		own := slices.DeleteFunc(slices.Clone(words), func(c *clue) bool { return c.first != i })
		switch {
		case len(own) == 0 || w.weight < 1 && len(q.words) > 1:
		case len(own) == 1:
			seek(own[0].firstAsked(), w.typed)
		default:
			several(span{i, i + 1}, w.typed, len(own))
			for _, piece := range own {
				if strings.ContainsFunc(piece.term, values.Unspaced) {
					seek(piece.firstAsked(), piece.term)
				}
			}
		}
	}
	if whole := (span{0, len(q.words)}); whole.end > 0 && whole.end <= maxPhraseWords && !q.cut {
		several(whole, q.text, whole.end) // with its punctuation, or its small words alone
	}
	slices.SortStableFunc(all, func(a, b sought) int { return cmp.Compare(b.worth, a.worth) })
	return all
}

func (s *searcher) soughtAs(c *clue, small string) sought {
	one, proper, named := sought{clue: c, hashes: s.Key.SearchHashes(small)}, false, true
	for _, w := range s.question.words[c.first:c.end] {
		proper, named = proper || w.proper, named && !slices.ContainsFunc(w.terms, func(term string) bool { return !s.has(term) })
	}
	if one.worth = when(proper || c.term == "" || len(s.question.words) <= fewWords, properCell, plainCell); named {
		one.worth = when(proper, properNamedCell, namedCell)
	}
	if c.end-c.first == 1 {
		s.addLoose(&one, small)
	}
	return one
}

// addLoose also seeks a word without its accents, and in cells that have some.
func (s *searcher) addLoose(one *sought, small string) {
	bare := values.Bare(small)
	if bare != small {
		one.hashes = append(one.hashes, s.Key.SearchHashes(bare)...)
	}
	if spelling.IsLetters(bare) {
		one.hashes, one.loose = append(one.hashes, s.Key.LooseHash(bare)), 1
	}
}
