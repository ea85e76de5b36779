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
	var skipped []string
	for _, one := range s.soughtCells() {
		fresh := slices.DeleteFunc(slices.Clone(one.hashes), func(hash uint64) bool { return slices.Contains(hashes, hash) })
		if len(hashes)+len(fresh) > MaxValueHashes {
			skipped = append(skipped, s.question.typed(one.span))
			continue
		}
		hashes, askers = append(hashes, fresh...), append(askers, make([][]asker, len(fresh))...)
		for i, hash := range one.hashes {
			at := slices.Index(hashes, hash)
			askers[at] = append(askers[at], asker{one, i >= len(one.hashes)-one.loose})
		}
	}
	if skipped = slices.Compact(skipped); skipped != nil {
		s.warn(fmt.Sprintf("the question is long, so %d of its words were sought in names and notes, but not in values", len(skipped)))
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
	q := s.question
	several := func(at span, text string, words int) {
		c := &clue{span: at, weight: min(float64(words), maxCellWords)}
		s.clues, all = append(s.clues, c), append(all, sought{c, s.Key.SearchHashes(text), 0, properCell})
	}
	for i, at := range q.phrases() {
		if several(at, q.typed(at), at.end-at.first); i == 0 && at.end-at.first == len(q.words) && q.typed(at) != q.text {
			several(at, q.text, len(q.words))
		}
	}
	if len(q.words) == 1 && q.words[0].typed != q.text {
		several(span{0, 1}, q.text, 1)
	}
	for _, c := range slices.Clone(s.clues) {
		if c.isPair || c.term == "" || c.weight == 0 {
			continue
		}
		w := q.words[c.first]
		small, unspaced := strings.ToLower(w.typed), strings.ContainsFunc(w.typed, values.Unspaced)
		switch {
		case len(q.words) > 1 && (w.weight < 1 || len(small) < 3 && values.AllDigits([]byte(small))):
		case len(w.terms) > 1 && !unspaced:
			if c.term == w.terms[0] {
				several(c.span, w.typed, 1)
				s.addLoose(&all[len(all)-1], small)
			}
		default:
			if len(w.terms) > 1 {
				if small = c.term; c.term == w.terms[0] {
					several(c.span, w.typed, 1)
				}
			}
			one := sought{c, s.Key.SearchHashes(small), 0, plainCell}
			if w.proper || !s.has(c.term) && len(q.words) <= 4 {
				one.worth = properCell
			}
			if s.has(c.term) {
				one.worth = min(one.worth, when(w.proper, properNamedCell, namedCell))
			}
			s.addLoose(&one, small)
			all = append(all, one)
		}
	}
	slices.SortStableFunc(all, func(a, b sought) int { return cmp.Compare(b.worth, a.worth) })
	return all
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
