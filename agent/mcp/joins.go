package mcp

import (
	"context"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aurum/agent/wire"
)

const (
	defaultHops    = 6
	maxHops        = 14 // SRQL's own limit
	defaultPaths   = 3
	defaultDialect = "aurum"
)

const dialectHelp = `Where the SQL will run. aurum: "aurumctl sql", over any sources of one site. postgres, mysql: tables of one such database. ` +
	`duckdb: files. trino: sources mapped to catalogs. extracts: tables of several sites, each exported by its owner.`

func joinTool(dialects []string) *sdk.Tool {
	dialect := choiceArgument(dialectHelp, dialects...)
	dialect.Default = []byte(jsonOf(defaultDialect))
	return &sdk.Tool{
		Name: "join_paths", Title: "Find how tables join",
		Description: `Gives the ways to join two tables or more, through others if need be, each with its SQL and the rows that it gives. Call it before writing any JOIN.
The best comes first, but different paths mean different things: choose the one whose tables fit the question. Name a table twice to join it to itself.
A path with a doubt is only a guess: say so.
Keep the statement's FROM, JOIN and ON clauses, with their quotes, casts, conditions and every pair of a composite key; change only the rest.
A hop's basis is declared (by the database), confirmed (by a curator) or inferred (from values and names); tell the user of an inferred one with a low weight.
Cardinality is in the order of travel. After a 1:N or N:M hop the earlier rows repeat, so aggregate before joining, or sums are too high.
Where a warning says that rows are lost, use LEFT JOIN to keep them. If there is no path, say so rather than invent one.`,
		InputSchema: arguments(map[string]*jsonschema.Schema{
			"from":    textArgument("The table to start from: its full name, or any unambiguous ending."),
			"to":      textArgument("The table to reach."),
			"also":    {Type: "array", Items: &jsonschema.Schema{Type: "string"}, Description: "Further tables to join."},
			"dialect": dialect,
			"hops":    countArgument("The most joins that lead to each table.", defaultHops, maxHops),
			"limit":   countArgument("The most paths to give.", defaultPaths, maxResults),
		}, "from", "to"),
	}
}

type joinInput struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Also    []string `json:"also"`
	Dialect string   `json:"dialect"`
	Hops    int      `json:"hops"`
	Limit   int      `json:"limit"`
}

type joinAnswer struct {
	caveats
	Paths []path `json:"paths"`
}

type path struct {
	Score    float64  `json:"score"`
	Stale    bool     `json:"stale,omitempty"`
	Rows     string   `json:"rows,omitempty" jsonschema:"of the whole join"`
	Doubt    string   `json:"doubt,omitempty" jsonschema:"why this is only a guess"`
	Hops     []hop    `json:"hops"`
	Gives    []given  `json:"gives,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Contacts []string `json:"contacts,omitempty" jsonschema:"whom to ask for access"`
	SQL      *joinSQL `json:"sql,omitempty"`
}

type hop struct {
	On           []pair   `json:"on" jsonschema:"a join needs all of these pairs"`
	Spelling     string   `json:"spelling,omitempty" jsonschema:"the columns are not equal as they are stored: the join holds only after this, so use its SQL"`
	Where        string   `json:"where,omitempty" jsonschema:"for a polymorphic key: the join needs this test on the referring table too"`
	Kind         string   `json:"kind"`
	Basis        string   `json:"basis" jsonschema:"confirmed, declared, used, inferred or guess"`
	Used         int      `json:"used,omitempty" jsonschema:"how many of the organisation's known queries make this join"`
	Weight       float64  `json:"weight"`
	Cardinality  string   `json:"cardinality,omitempty"`
	MatchRate    *float64 `json:"match_rate,omitempty" jsonschema:"the share of the referring column's distinct values that the key holds"`
	RowMatchRate *float64 `json:"row_match_rate,omitempty" jsonschema:"the share of the referring rows with a value that find a match"`
	Match        string   `json:"match,omitempty" jsonschema:"the match rate as it is shown to people"`
	Note         *note    `json:"note,omitempty"`
}

type pair struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type given struct {
	Term   string `json:"term"`
	Column string `json:"column"`
}

type joinSQL struct {
	Dialect   string    `json:"dialect"`
	Statement string    `json:"statement,omitempty"`
	Notes     []string  `json:"notes,omitempty"`
	Extracts  []extract `json:"extracts,omitempty"`
	Problem   string    `json:"problem,omitempty" jsonschema:"why this dialect cannot run the join"`
	Instead   []string  `json:"instead,omitempty" jsonschema:"the dialects that can"`
}

type extract struct {
	Table     string `json:"table"`
	Contact   string `json:"contact,omitempty"`
	File      string `json:"file"`
	Statement string `json:"statement"`
}

func (s *server) joinPaths(ctx context.Context, in joinInput) (*joinAnswer, error) {
	found, err := s.agent.Join(ctx, wire.RouteRequest{Tables: append([]string{in.From, in.To}, in.Also...), Hops: in.Hops, Limit: in.Limit + 1, SQL: in.Dialect})
	if err != nil {
		return nil, err
	}
	answer := &joinAnswer{caveats: caveatsOf(found.Answer)}
	answer.Paths = best(&answer.caveats, found.Results, found.Truncated, in.Limit, answer.pathOf)
	if len(found.Results) == 0 {
		answer.notice("No path of keys is known within hops=%d. Raise hops, or look for shared values with srql: joinable(\"table:column\").", in.Hops)
	}
	return answer, nil
}

func (s *caveats) pathOf(found wire.Path) path {
	p := path{Score: found.Score, Rows: found.RowsText, Doubt: found.Doubt, Stale: s.markStale(found.Stale), Hops: []hop{}, Contacts: found.Contacts}
	for _, step := range found.Hops {
		p.Hops = append(p.Hops, hopOf(step))
	}
	for _, gives := range found.Gives {
		p.Gives = append(p.Gives, given{gives.Term, gives.FullName()})
	}
	for _, warning := range found.Warnings {
		p.Warnings = append(p.Warnings, fmt.Sprintf("hop %d: %s", warning.Hop, warning.Message))
	}
	if sql := found.SQL; sql != nil {
		p.SQL = &joinSQL{Dialect: sql.Dialect, Statement: sql.Statement, Notes: sql.Notes, Problem: sql.Problem, Instead: sql.Instead}
		for _, part := range sql.Extracts {
			p.SQL.Extracts = append(p.SQL.Extracts, extract{part.FullName(), part.Contact, part.File, part.Statement})
		}
	}
	return p
}

func hopOf(found wire.Hop) hop {
	h := hop{
		On: []pair{{found.From.FullName(), found.To.FullName()}}, Kind: found.Kind, Basis: found.Basis, Used: found.Used, Weight: found.Weight,
		Cardinality: found.Cardinality, MatchRate: found.MatchRate, RowMatchRate: found.RowMatchRate, Where: found.Condition, Spelling: found.Spelling, Match: found.MatchText, Note: noteOf(found.Note),
	}
	for _, also := range found.Also {
		h.On = append(h.On, pair{also.From.FullName(), also.To.FullName()})
	}
	return h
}
