package mcp

import (
	"context"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aurum/agent/client"
	"aurum/agent/wire"
)

func targetArguments() map[string]*jsonschema.Schema {
	return map[string]*jsonschema.Schema{
		"target": textArgument("A table, or a column as table:column."),
		"limit":  countArgument("The most results to give.", maxResults, maxResults),
	}
}

func impactTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "impact", Title: "Find what a change would break",
		Description: `Lists the views, dbt models, reports and jobs that are made from a table or a column, or read it, at any site, and whom to tell.
Call it before advising to drop, rename or retype anything. An empty list covers only what looked_at says: other readers may exist.`,
		InputSchema: arguments(targetArguments(), "target"),
	}
}

func lineageTool() *sdk.Tool {
	properties := targetArguments()
	properties["direction"] = choiceArgument("Without it, both.", wire.Upstream, wire.Downstream)
	return &sdk.Tool{
		Name: "lineage", Title: "Trace where data comes from",
		Description: "Traces a table or a column, step by step, to what it is made from and what it goes into, through views, dbt models and jobs.",
		InputSchema: arguments(properties, "target"),
	}
}

func changesTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "changes", Title: "List what has changed",
		Description: `Lists new, dropped, renamed and retyped tables and columns, joins that came or broke, and jumps in rows or nulls, newest first.
Use it to learn why a query that worked now fails, or gives other figures.`,
		InputSchema: arguments(map[string]*jsonschema.Schema{
			"since": textArgument("A duration such as 12h or 7d, or a date. Without it, all that is kept."),
			"limit": countArgument("The most changes to give.", defaultResults, maxResults),
		}),
	}
}

type targetInput struct {
	Target    string `json:"target"`
	Direction string `json:"direction"`
	Limit     int    `json:"limit"`
}

type impactAnswer struct {
	caveats
	Of       string     `json:"of"`
	LookedAt string     `json:"looked_at"`
	Affected []affected `json:"affected"`
	Queries  int        `json:"queries" jsonschema:"how many known queries read it directly"`
	Tell     []string   `json:"tell,omitempty"`
}

type affected struct {
	Name  string   `json:"name"`
	Kind  string   `json:"kind"`
	What  string   `json:"what" jsonschema:"the parts of it that depend on the target"`
	Depth int      `json:"depth"`
	Tell  []string `json:"tell,omitempty"`
}

func (s *server) impact(ctx context.Context, in targetInput) (*impactAnswer, error) {
	found, err := s.agent.Impact(ctx, in.Target)
	if err != nil {
		return nil, err
	}
	answer := &impactAnswer{caveats: caveatsOf(found.Answer), Of: placeName(found.Of), LookedAt: found.LookedAt.Text, Queries: found.Queries, Tell: found.Tell}
	answer.Affected = best(&answer.caveats, found.Results, false, in.Limit, func(a wire.Affected) affected {
		return affected{a.FullName(), a.Kind, clip(a.Text), a.Depth, a.Tell}
	})
	return answer, nil
}

type lineageAnswer struct {
	caveats
	Of       string `json:"of"`
	LookedAt string `json:"looked_at"`
	Steps    []step `json:"steps"`
}

type step struct {
	Direction string `json:"direction"`
	Name      string `json:"name"`
	Via       string `json:"via" jsonschema:"one step nearer to the target"`
	Role      string `json:"role" jsonschema:"values: gives the values; rows: filters, joins or groups; table: is read; unknown: the columns are not traced"`
	Kind      string `json:"kind,omitempty"`
}

func (s *server) lineage(ctx context.Context, in targetInput) (*lineageAnswer, error) {
	found, err := s.agent.Lineage(ctx, in.Target, in.Direction)
	if err != nil {
		return nil, err
	}
	answer := &lineageAnswer{caveats: caveatsOf(found.Answer), Of: placeName(found.Of), LookedAt: found.LookedAt.Text}
	answer.Steps = best(&answer.caveats, found.Results, false, in.Limit, func(s wire.LineageStep) step {
		return step{s.Direction, placeName(s.Place), placeName(s.Via), s.Role, s.Kind}
	})
	return answer, nil
}

func placeName(place wire.Place) string {
	if place.Column == "" {
		return wire.Column(place).Owner().FullName()
	}
	return wire.Column(place).FullName()
}

type changesInput struct {
	Since string `json:"since"`
	Limit int    `json:"limit"`
}

type changesAnswer struct {
	caveats
	Changes []change `json:"changes"`
}

type change struct {
	Time    string   `json:"time"`
	Table   string   `json:"table"`
	What    []string `json:"what"`
	Affects string   `json:"affects,omitempty"`
	Tell    []string `json:"tell,omitempty"`
}

func (s *server) changes(ctx context.Context, in changesInput) (*changesAnswer, error) {
	found, err := s.agent.Changes(ctx, in.Since, client.Page{Limit: in.Limit})
	if err != nil {
		return nil, err
	}
	answer := &changesAnswer{caveats: caveatsOf(found.Answer)}
	answer.Changes = best(&answer.caveats, found.Results, found.Truncated, in.Limit, func(c wire.Change) change {
		what := best(&answer.caveats, c.Events, false, defaultResults, func(e wire.Event) string { return clip(e.Text) })
		return change{c.Time.Format(time.RFC3339), c.FullName(), what, c.ImpactText, c.Tell}
	})
	return answer, nil
}
