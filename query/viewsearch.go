package query

import (
	"context"
	"fmt"

	"aurum/lshshard"
	"aurum/query/internal/drs"
	"aurum/query/internal/related"
)

// MaxViewTerms is how many names and values one search for views may ask for.
const MaxViewTerms = 64

func (r *run) viewSearch(ctx context.Context, call invocation) (any, error) {
	hops, err := r.count(call.arguments["hops"], MaxHops)
	if err != nil {
		return nil, err
	}
	k, err := r.count(call.arguments["k"], MaxRelated)
	if err != nil {
		return nil, err
	}
	terms, err := r.viewTerms(ctx, call)
	if err != nil {
		return nil, err
	}
	graph := r.relatedGraph()
	views, truncated, err := related.JoinTrees(ctx, graph, terms, hops, k)
	if err != nil {
		return nil, err
	}
	r.gaps.add(unreachableReason, graph.Missing...)
	r.gaps.addUnprobed(relationOf(lshshard.PKFK, nil), &r.engine.snapshot)
	var given []drs.Match
	for _, view := range views {
		for _, match := range view.Gives {
			match.Certainty = view.Score
			given = append(given, match)
		}
	}
	set := drs.Lookup(call.Name, drs.Columns, given)
	set.Trees, set.Truncated = append([]drs.JoinTree{}, views...), truncated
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
	for i, name := range texts[0] {
		found, err := searchNames(drs.Columns)(r, ctx, invocation{call.Call, scope{"words": call.arguments["names"].items()[i]}})
		if err != nil {
			return nil, err
		}
		var matches []drs.Match
		for _, item := range found.(*drs.Set).Items {
			matches = append(matches, drs.Match{ID: item.ID, Term: name, Certainty: item.Certainty})
		}
		terms = append(terms, matches)
	}
	if len(texts[1]) == 0 {
		return terms, nil
	}
	found, err := r.searchValues(ctx, call)
	if err != nil {
		return nil, err
	}
	holders, byValue := found.(*drs.Set), map[string][]drs.Match{}
	for _, item := range holders.Items {
		for _, origin := range holders.Origins(item.ID) {
			byValue[origin.Term] = append(byValue[origin.Term], drs.Match{ID: item.ID, Term: origin.Term, Certainty: origin.Certainty})
		}
	}
	for _, text := range texts[1] {
		terms = append(terms, byValue[text])
	}
	return terms, nil
}
