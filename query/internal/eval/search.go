package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"aurum/query/internal/drs"
	"aurum/query/internal/related"
	"aurum/query/internal/search"
)

// MaxViewTerms is how many names and values one viewSearch may ask for.
const MaxViewTerms = 64

func searchNames(grain drs.Grain) implementation {
	return func(r *run, ctx context.Context, call invocation) (any, error) {
		terms, err := r.terms(call.arguments["words"])
		if err != nil {
			return nil, err
		}
		var matches []drs.Match
		details := map[uint32]drs.Detail{}
		for _, term := range terms {
			matches = append(matches, r.indexes.Words.Names(grain, term, r.glossary, details)...)
			if err := cmp.Or(ctx.Err(), r.checkRoom(call.Pos, len(matches))); err != nil {
				return nil, err
			}
		}
		set := drs.Lookup(call.Name, grain, matches)
		set.Details = details
		return r.keep(call.Pos, set)
	}
}

func (r *run) searchValues(ctx context.Context, call invocation) (any, error) {
	terms, err := r.terms(call.arguments["values"])
	if err != nil {
		return nil, err
	}
	matches, err := search.Values(ctx, r.Reader, terms...)
	if err != nil {
		return nil, err
	}
	return r.keep(call.Pos, drs.Lookup(call.Name, drs.Columns, matches))
}

func (r *run) viewSearch(ctx context.Context, call invocation) (any, error) {
	hops, err := r.count(call.arguments["hops"], MaxHops)
	if err != nil {
		return nil, err
	}
	k, err := r.count(call.arguments["k"], related.MaxResults)
	if err != nil {
		return nil, err
	}
	terms, err := r.viewTerms(ctx, call)
	if err != nil {
		return nil, err
	}
	trees, truncated, err := related.JoinTrees(ctx, r.Reader, terms, hops, k)
	if err != nil {
		return nil, err
	}
	var given []drs.Match
	for _, tree := range trees {
		for _, match := range tree.Gives {
			match.Certainty = tree.Score
			given = append(given, match)
		}
	}
	set := drs.Lookup(call.Name, drs.Columns, given)
	set.Trees, set.Truncated = append([]drs.JoinTree{}, trees...), truncated
	return r.keep(call.Pos, set)
}

// viewTerms returns the columns that meet each name, and then each value.
func (r *run) viewTerms(ctx context.Context, call invocation) (terms [][]drs.Match, err error) {
	var texts [2][]string
	for i, name := range [...]string{"names", "values"} {
		if argument := call.arguments[name]; argument.given() {
			if texts[i], err = r.terms(argument); err != nil {
				return nil, err
			}
		}
	}
	if count := len(texts[0]) + len(texts[1]); count == 0 || count > MaxViewTerms {
		return nil, r.program.ErrorAt(call.Pos, fmt.Sprintf("%s takes from 1 to %d names and values, not %d", call.Name, MaxViewTerms, count),
			`name the columns wanted, as in viewSearch("email", "total", values=["Lyon"])`)
	}
	for _, name := range texts[0] {
		terms = append(terms, r.indexes.Words.Names(drs.Columns, name, r.glossary, nil))
	}
	if len(texts[1]) == 0 {
		return terms, nil
	}
	holders, err := search.Values(ctx, r.Reader, texts[1]...)
	for _, value := range texts[1] {
		terms = append(terms, slices.DeleteFunc(slices.Clone(holders), func(m drs.Match) bool { return m.Term != value }))
	}
	return terms, err
}
