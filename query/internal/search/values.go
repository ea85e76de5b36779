package search

import (
	"context"
	"fmt"

	"aurum/query/internal/drs"
	"aurum/query/internal/snapshot"
)

// Values returns the columns that hold any of the terms, whole or as a word, at every site that can be reached.
func Values(ctx context.Context, r *snapshot.Reader, terms ...string) (matches []drs.Match, err error) {
	var hashes []uint64
	var termOf []string
	for _, term := range terms {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, hash := range r.Key.SearchHashes(term) {
			hashes, termOf = append(hashes, hash), append(termOf, term)
		}
	}
	err = EachHolder(ctx, r, hashes, func(hash int, column uint32, whole bool) {
		match := drs.Match{ID: column, Term: termOf[hash], Certainty: wordOfCell}
		if whole {
			match.Certainty = 1
		}
		matches = append(matches, match)
	})
	return matches, err
}

// EachHolder asks every site for some hashes, and visits each column that holds one.
func EachHolder(ctx context.Context, r *snapshot.Reader, hashes []uint64, visit func(hash int, column uint32, whole bool)) error {
	hits, gaps, err := r.Values.Search(ctx, hashes)
	if err != nil {
		return fmt.Errorf("searching values: %w", err)
	}
	r.Lack(gaps...)
	for _, hit := range hits {
		if hit.Hash < 0 || hit.Hash >= len(hashes) {
			return fmt.Errorf("searching values: site %q answered for a value that was not asked for", hit.ID.Site)
		}
		if column, found := r.Catalog.FindColumn(hit.ID); found {
			visit(hit.Hash, column, hit.Whole)
		}
	}
	return nil
}
