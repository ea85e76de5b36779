package mcp

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aurum/agent/wire"
)

const maxFoundTables = 100

func searchTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "search", Title: "Find tables",
		Description: `Ranks the tables that answer a question in plain words, by their names, columns, comments, notes and values, and says what matched. Start here.
Give the user's question as it is, a few words, or a value such as "INV-1042". Put a value of several words in quotes.
"together" names the tables that answer between them: pass them to join_paths for the SQL. Try other words for those under "unmatched".
To list every table, call srql with table(all()).`,
		InputSchema: arguments(map[string]*jsonschema.Schema{
			"text":   textArgument("A question, a few words, or a value."),
			"site":   textArgument("Only this site's tables."),
			"source": textArgument("Only this source's tables."),
			"tag":    textArgument("Only the tables with this tag, such as certified."),
			"owner":  textArgument("Only this owner's tables."),
			"kind":   choiceArgument("Only tables of this kind.", "original", "copy", "summary", "lookup", "family", "view"),
			"limit":  countArgument("The most tables to give.", defaultResults, maxFoundTables),
		}, "text"),
	}
}

type searchInput struct {
	Text   string `json:"text"`
	Site   string `json:"site"`
	Source string `json:"source"`
	Tag    string `json:"tag"`
	Owner  string `json:"owner"`
	Kind   string `json:"kind"`
	Limit  int    `json:"limit"`
}

type searchAnswer struct {
	caveats
	Total     int          `json:"total"`
	Tables    []foundTable `json:"tables"`
	Unmatched []string     `json:"unmatched,omitempty" jsonschema:"the words that no table has"`
	Together  *together    `json:"together,omitempty"`
}

type together struct {
	Tables []string `json:"tables" jsonschema:"they join, and answer more than the best table alone"`
	Route  path     `json:"route"`
}

type foundTable struct {
	Table       string   `json:"table"`
	Rows        int64    `json:"rows"`
	ColumnCount int      `json:"column_count"`
	Stale       bool     `json:"stale,omitempty"`
	About       string   `json:"about,omitempty"`
	Family      int      `json:"family,omitempty" jsonschema:"it stands for so many dated or numbered tables"`
	Lacks       []string `json:"lacks,omitempty" jsonschema:"the words that it does not have"`
	MatchCount  int      `json:"match_count"`
	Matches     []match  `json:"matches" jsonschema:"the best of the matches"`
}

type match struct {
	Kind   string   `json:"kind" jsonschema:"table, column, place, comment, note, tag, owner, value, meaning or join"`
	Column string   `json:"column,omitempty"`
	Text   string   `json:"text,omitempty"`
	Asked  []string `json:"asked,omitempty" jsonschema:"the words of the question that were found here"`
}

func (s *server) search(ctx context.Context, in searchInput) (*searchAnswer, error) {
	found, err := s.agent.Search(ctx, wire.SearchRequest{
		Text: in.Text, Site: in.Site, Source: in.Source, Tag: in.Tag, Owner: in.Owner, TableKind: in.Kind, Fold: true, Limit: in.Limit,
	})
	if err != nil {
		return nil, err
	}
	status, err := s.agent.Status(ctx, 1)
	if err != nil {
		return nil, err
	}
	a := &searchAnswer{caveats: caveatsOf(found.Answer), Total: found.Total, Unmatched: found.Unmatched}
	if found.Together != nil {
		a.Together = &together{Route: a.pathOf(found.Together.Route)}
		for _, part := range found.Together.Tables {
			a.Together.Tables = append(a.Together.Tables, part.FullName())
		}
	}
	a.Tables = best(&a.caveats, found.Results, found.Truncated, in.Limit, a.foundTableOf)
	if found.Total == 0 {
		a.notice("No table matches. Try other words.")
	}
	if status.Problems > 0 {
		a.notice("Tables that could not be read, or were read with a doubt: %d. The command \"aurumctl tables\" says why.", status.Problems)
	}
	return a, nil
}

func (s *caveats) foundTableOf(found wire.FoundTable) foundTable {
	table := foundTable{
		Table: found.FullName(), Rows: found.Rows, ColumnCount: found.ColumnCount, Stale: s.markStale(found.Stale),
		About: found.About, MatchCount: found.MatchCount, Matches: []match{}, Lacks: found.Lacks,
	}
	if found.Family != nil {
		table.Family = found.Family.Size
	}
	for _, place := range found.Matches {
		if place.Text == place.Column {
			place.Text = ""
		}
		table.Matches = append(table.Matches, match{place.Kind, place.Column, place.Text, place.Asked})
	}
	return table
}
