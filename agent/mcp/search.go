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
		Description: `Finds tables by the words of their names, columns, comments and notes, or by a value that they hold, and says what matched. Start here.
Seek one thing at a time, such as "customer email" or "INV-1042", not a sentence. A value must be a whole cell, or one word of a cell.
To list every table, call srql with table(all()).`,
		InputSchema: arguments(map[string]*jsonschema.Schema{
			"text":  textArgument("A few words, or one value."),
			"site":  textArgument("Only this site's tables."),
			"limit": countArgument("The most tables to give.", defaultResults, maxFoundTables),
		}, "text"),
	}
}

type searchInput struct {
	Text  string `json:"text"`
	Site  string `json:"site"`
	Limit int    `json:"limit"`
}

type searchAnswer struct {
	caveats
	Total  int          `json:"total"`
	Tables []foundTable `json:"tables"`
}

type foundTable struct {
	Table       string  `json:"table"`
	Rows        int64   `json:"rows"`
	ColumnCount int     `json:"column_count"`
	Stale       bool    `json:"stale,omitempty"`
	About       string  `json:"about,omitempty"`
	MatchCount  int     `json:"match_count"`
	Matches     []match `json:"matches" jsonschema:"the best of the matches"`
}

type match struct {
	Kind   string `json:"kind" jsonschema:"table, column, comment, note, tag, owner or value"`
	Column string `json:"column,omitempty"`
	Text   string `json:"text,omitempty"`
}

func (s *server) search(ctx context.Context, in searchInput) (*searchAnswer, error) {
	found, err := s.agent.Search(ctx, wire.SearchRequest{Text: in.Text, Site: in.Site, Limit: in.Limit})
	if err != nil {
		return nil, err
	}
	status, err := s.agent.Status(ctx, 1)
	if err != nil {
		return nil, err
	}
	a := &searchAnswer{caveats: caveatsOf(found.Answer), Total: found.Total}
	a.Tables = best(&a.caveats, found.Results, found.Truncated, in.Limit, a.foundTableOf)
	if found.Total == 0 {
		a.notice("No table matches. Try fewer or other words.")
	}
	if status.Problems > 0 {
		a.notice("Tables that could not be read, or were read with a doubt: %d. The command \"aurumctl tables\" says why.", status.Problems)
	}
	return a, nil
}

func (s *caveats) foundTableOf(found wire.FoundTable) foundTable {
	table := foundTable{
		Table: found.FullName(), Rows: found.Rows, ColumnCount: found.ColumnCount, Stale: s.markStale(found.Stale),
		About: found.About, MatchCount: found.MatchCount, Matches: []match{},
	}
	for _, place := range found.Matches {
		if place.Text == place.Column {
			place.Text = ""
		}
		table.Matches = append(table.Matches, match{place.Kind, place.Column, place.Text})
	}
	return table
}
