package api

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"aurum/agent/wire"
	"aurum/profile/catalog"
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
	// togetherHops is how far a search looks from the tables that answer for one more.
	togetherHops = 2
)

func searchTables(ctx context.Context, snapshot Snapshot, request wire.SearchRequest) (*wire.Search, error) {
	switch request.Text = strings.TrimSpace(request.Text); {
	case request.Text == "":
		return nil, refuse(wire.CodeBadRequest, "give the text to search for")
	case len(request.Text) > MaxSearchBytes:
		return nil, refuse(wire.CodeBadRequest, "the text to search for is over the limit of %d bytes", MaxSearchBytes)
	case request.Kind != "" && !slices.Contains(query.MatchKinds(), query.MatchKind(request.Kind)):
		return nil, refuse(wire.CodeBadRequest, "unknown kind %.40q: use table, column, place, comment, note, tag, owner, value, meaning or join", request.Kind)
	}
	page, err := newPaging(request.Offset, request.Limit)
	if err != nil {
		return nil, err
	}
	filter, err := filterOf(request.Site, request.Source, request.Tag, request.Owner, request.TableKind)
	if err != nil {
		return nil, err
	}
	sought := query.SearchRequest{Text: request.Text, Kind: query.MatchKind(request.Kind), Filter: filter, Fold: request.Fold, Offset: page.offset, Limit: page.limit}
	found, gaps, err := snapshot.Engine().Search(ctx, sought, snapshot.Vocabulary())
	if err != nil {
		return nil, err
	}
	search := wire.Search{
		Answer: answerOf(snapshot, gaps), Total: found.Total, Unmatched: found.Unmatched,
		Kinds: found.Kinds, Sites: found.Sites, Sources: found.Sources, TableKinds: found.TableKinds, Tags: found.Tags, Owners: found.Owners,
	}
	search.Truncated, search.Warnings = found.Total-page.limit > page.offset, append(search.Warnings, found.Warnings...)
	for _, table := range found.Tables {
		search.Results = append(search.Results, foundTableOf(snapshot, table))
	}
	if found.Together != nil && page.offset == 0 {
		search.Together, err = togetherOf(ctx, snapshot, found.Together)
	}
	return &search, err
}

func filterOf(site, source, tag, owner, kind string) (query.Filter, error) {
	if kind != "" && !slices.Contains(query.TableKinds(), strings.ToLower(kind)) {
		return query.Filter{}, refuse(wire.CodeBadRequest, "unknown kind of table %.40q: use one of %s", kind, strings.Join(query.TableKinds(), ", "))
	}
	return query.Filter{Sites: query.Only(site), Sources: query.Only(source), Tags: query.Only(tag), Owners: query.Only(owner), Kinds: query.Only(kind)}, nil
}

// togetherOf asks for the route as anyone would, so that it is the one that they would get. It offers no doubtful one.
func togetherOf(ctx context.Context, snapshot Snapshot, set []query.Contribution) (*wire.Together, error) {
	var together wire.Together
	var tables []catalog.TableID
	for _, part := range set {
		id := snapshot.Engine().Catalog().Tables[part.Table].ID
		tables, together.Tables = append(tables, id), append(together.Tables, wire.Contribution{Table: wire.Table(id), Words: orEmpty(part.Words)})
	}
	found, err := ask(ctx, snapshot, wire.Query{SRQL: query.RouteProgram(tables, togetherHops, 1)})
	if err != nil || len(found.Paths) == 0 || found.Paths[0].Doubt != "" {
		return nil, err
	}
	together.Route = pathOf(snapshot, found.Paths[0])
	return &together, nil
}

func foundTableOf(snapshot Snapshot, found query.FoundTable) wire.FoundTable {
	table := wire.FoundTable{ListedTable: listedTableOf(snapshot, found.Table), Matches: []wire.Match{}, MatchCount: len(found.Matches), Lacks: found.Lacks}
	for _, match := range found.Matches[:min(len(found.Matches), MaxShownMatches)] {
		table.Matches = append(table.Matches, wire.Match{
			Kind: string(match.Kind), Column: match.Column, Text: excerptAround(match.Text, match.Words), Words: match.Words, Asked: match.Asked, Whole: match.Whole,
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
