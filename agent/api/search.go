package api

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"aurum/agent/wire"
	"aurum/query"
)

// The limits of a search.
const (
	// MaxSearchBytes is the length of the longest text that is sought.
	MaxSearchBytes = 8192
	// MaxShownMatches is how many of one table's matches are given.
	MaxShownMatches = 6
	// MaxExcerptRunes is how much of a note or a comment is given.
	MaxExcerptRunes = 200
)

var matchKinds = []query.MatchKind{query.InTableName, query.InColumnName, query.InComment, query.InNote, query.InTag, query.InOwner, query.InValue}

func searchTables(ctx context.Context, snapshot Snapshot, request wire.SearchRequest) (*wire.Search, error) {
	switch request.Text = strings.TrimSpace(request.Text); {
	case request.Text == "":
		return nil, refuse(wire.CodeBadRequest, "give the text to search for")
	case len(request.Text) > MaxSearchBytes:
		return nil, refuse(wire.CodeBadRequest, "the text to search for is over the limit of %d bytes", MaxSearchBytes)
	case request.Kind != "" && !slices.Contains(matchKinds, query.MatchKind(request.Kind)):
		return nil, refuse(wire.CodeBadRequest, "unknown kind %.40q: use table, column, comment, note, tag, owner or value", request.Kind)
	}
	page, err := newPaging(request.Offset, request.Limit)
	if err != nil {
		return nil, err
	}
	found, gaps, err := snapshot.Engine().Find(ctx, request.Text, snapshot.Vocabulary())
	if err != nil {
		return nil, err
	}
	search := wire.Search{Answer: answerOf(snapshot, gaps), Kinds: map[string]int{}, Sites: map[string]int{}, Results: []wire.FoundTable{}}
	found = narrowSearch(snapshot.Engine(), found, request, &search)
	search.Total = len(found)
	for _, table := range pageOf(found, page, &search.Answer) {
		search.Results = append(search.Results, foundTableOf(snapshot, table))
	}
	return &search, nil
}

// narrowSearch applies the request's filters, and counts the choices of each under the other.
func narrowSearch(engine *query.Engine, all []query.FoundTable, request wire.SearchRequest, counts *wire.Search) (kept []query.FoundTable) {
	for _, found := range all {
		site := engine.Catalog().Tables[found.Table].ID.Site
		atSite := request.Site == "" || request.Site == site
		for _, kind := range matchKinds {
			if atSite && slices.ContainsFunc(found.Matches, func(match query.Match) bool { return match.Kind == kind }) {
				counts.Kinds[string(kind)]++
			}
		}
		found.Matches = slices.DeleteFunc(found.Matches, func(match query.Match) bool { return request.Kind != "" && string(match.Kind) != request.Kind })
		if len(found.Matches) == 0 {
			continue
		}
		counts.Sites[site]++
		if atSite {
			kept = append(kept, found)
		}
	}
	return kept
}

func foundTableOf(snapshot Snapshot, found query.FoundTable) wire.FoundTable {
	table := wire.FoundTable{ListedTable: listedTableOf(snapshot, found.Table), MatchCount: len(found.Matches)}
	for _, match := range found.Matches[:min(len(found.Matches), MaxShownMatches)] {
		table.Matches = append(table.Matches, wire.Match{
			Kind: string(match.Kind), Column: match.Column, Text: excerptAround(match.Text, match.Words), Words: match.Words, Whole: match.Whole,
		})
	}
	return table
}

// excerptAround cuts a long text so that the first of the words stays in it.
func excerptAround(text string, words []string) string {
	runes := []rune(text)
	if len(runes) <= MaxExcerptRunes {
		return text
	}
	start := 0
	if len(words) > 0 {
		at := utf8.RuneCountInString(text[:max(0, strings.Index(text, words[0]))])
		start = max(0, min(at-MaxExcerptRunes/4, len(runes)-MaxExcerptRunes))
	}
	excerpt := string(runes[start : start+MaxExcerptRunes])
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if start+MaxExcerptRunes < len(runes) {
		excerpt += "…"
	}
	return excerpt
}
