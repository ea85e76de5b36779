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

func searchTables(ctx context.Context, snapshot Snapshot, request wire.SearchRequest) (*wire.Search, error) {
	switch request.Text = strings.TrimSpace(request.Text); {
	case request.Text == "":
		return nil, refuse(wire.CodeBadRequest, "give the text to search for")
	case len(request.Text) > MaxSearchBytes:
		return nil, refuse(wire.CodeBadRequest, "the text to search for is over the limit of %d bytes", MaxSearchBytes)
	case request.Kind != "" && !slices.Contains(query.MatchKinds(), query.MatchKind(request.Kind)):
		return nil, refuse(wire.CodeBadRequest, "unknown kind %.40q: use table, column, comment, note, tag, owner or value", request.Kind)
	}
	page, err := newPaging(request.Offset, request.Limit)
	if err != nil {
		return nil, err
	}
	sought := query.SearchRequest{Text: request.Text, Kind: query.MatchKind(request.Kind), Site: request.Site}
	found, gaps, err := snapshot.Engine().Search(ctx, sought, snapshot.Vocabulary())
	if err != nil {
		return nil, err
	}
	search := wire.Search{Answer: answerOf(snapshot, gaps), Total: len(found.Tables), Kinds: found.Kinds, Sites: found.Sites}
	for _, table := range pageOf(found.Tables, page, &search.Answer) {
		search.Results = append(search.Results, foundTableOf(snapshot, table))
	}
	return &search, nil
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
