package query

import (
	"context"
	"fmt"
	"slices"

	"aurum/query/internal/drs"
	"aurum/query/internal/search"
)

// wordOfCell is the certainty of a value that was found only as a word in a longer cell.
const wordOfCell = 0.5

func searchNames(grain drs.Grain) implementation {
	return func(r *run, ctx context.Context, call invocation) (any, error) {
		terms, err := r.terms(call.arguments["words"])
		if err != nil {
			return nil, err
		}
		var matches []drs.Match
		details := map[uint32]drs.Detail{}
		for _, term := range terms {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			hits := r.engine.words.Find(grain, term, r.glossary)
			matches = search.AppendMatches(matches, term, hits)
			if err := r.checkRoom(call.Pos, len(matches)); err != nil {
				return nil, err
			}
			noteMatched(details, hits)
		}
		set := drs.Lookup(call.Name, grain, matches)
		set.Details = details
		return r.keep(call.Pos, set)
	}
}

func noteMatched(details map[uint32]drs.Detail, hits []search.Hit) {
	for _, hit := range hits {
		matched := hit.Matched()
		for _, id := range hit.IDs {
			all := matched // shared by all that have the name, and never appended to
			if earlier := details[id].Matched; earlier != nil {
				added := slices.DeleteFunc(slices.Clone(matched), func(word string) bool { return slices.Contains(earlier, word) })
				all = slices.Concat(earlier, added)
			}
			details[id] = drs.Detail{Matched: all}
		}
	}
}

func (r *run) searchValues(ctx context.Context, call invocation) (any, error) {
	terms, err := r.terms(call.arguments["values"])
	if err != nil {
		return nil, err
	}
	snapshot := &r.engine.snapshot
	var hashes []uint64
	var termOf []string
	for _, term := range terms {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, hash := range snapshot.Key.SearchHashes(term) {
			hashes, termOf = append(hashes, hash), append(termOf, term)
		}
	}
	hits, gaps, err := snapshot.Values.Search(ctx, hashes)
	if err != nil {
		return nil, fmt.Errorf("searching values: %w", err)
	}
	for _, gap := range gaps {
		r.gaps.add(gap.Reason, gap.Site)
	}
	var matches []drs.Match
	for _, hit := range hits {
		if hit.Hash < 0 || hit.Hash >= len(hashes) {
			return nil, fmt.Errorf("searching values: site %q answered for a value that was not asked for", hit.ID.Site)
		}
		if column, found := snapshot.Catalog.FindColumn(hit.ID); found {
			match := drs.Match{ID: column, Term: termOf[hit.Hash], Certainty: wordOfCell}
			if hit.Whole {
				match.Certainty = 1
			}
			matches = append(matches, match)
		}
	}
	return r.keep(call.Pos, drs.Lookup(call.Name, drs.Columns, matches))
}
