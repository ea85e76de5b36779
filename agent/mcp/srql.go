package mcp

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aurum/agent/wire"
)

func srqlTool(dialects []string) *sdk.Tool {
	return &sdk.Tool{
		Name: "srql", Title: "Query the catalog with SRQL",
		Description: `Runs SRQL, for questions that the other tools do not answer. It is not SQL: it gives columns, tables or paths, never rows.
Strings take double quotes, and "orders" or "orders:id" stands for that table or column. Combine results with AND, OR and EXCEPT.
Find: schemaSearch(words...), tableSearch(words...), valueSearch(values...), all(), table(x), columns(x), top(x, k), where(x, type=, unique=, site=, source=, shape=, min_rows=).
Neighbours: pkfkCandidate(x) for joins, overlap(x), jaccardContentSim(x), cosineSim(x), rangeSim(x), attributeNameSim(x). Without x, each is a relation for path(a, b, relation, hops=3) and traverse(x, relation, hops=2). Likeness alone is no reason to join.
Related: joinable(column), unionable(table), entityComplement(table), schemaComplement(table), duplicates().
viewSearch(names..., values=[...]) gives the tables and joins that together have those columns; with dialect, also their SQL.
Examples:
  table(all())
  table(schemaSearch("email")) AND schemaSearch("city")
  traverse("payments", pkfkCandidate(), hops=2)
  viewSearch("email", "amount", k=3)`,
		InputSchema: arguments(map[string]*jsonschema.Schema{
			"query":   textArgument("The SRQL program."),
			"dialect": choiceArgument("Only for path and viewSearch, whose results then come with SQL. "+dialectHelp, dialects...),
			"limit":   countArgument("The most results to give.", defaultResults, maxResults),
		}, "query"),
	}
}

type srqlInput struct {
	Query   string `json:"query"`
	Dialect string `json:"dialect"`
	Limit   int    `json:"limit"`
}

type srqlAnswer struct {
	caveats
	Columns []scored `json:"columns,omitempty"`
	Tables  []scored `json:"tables,omitempty"`
	Paths   []path   `json:"paths,omitempty"`
}

type scored struct {
	Name      string   `json:"name"`
	Score     float64  `json:"score"`
	Estimated bool     `json:"estimated,omitempty"`
	Stale     bool     `json:"stale,omitempty"`
	Summary   string   `json:"summary,omitempty"`
	Matched   []string `json:"matched,omitempty"`
	Aligned   []pair   `json:"aligned,omitempty"`
	Adds      []string `json:"adds,omitempty"`
}

func (s *server) srql(ctx context.Context, in srqlInput) (*srqlAnswer, error) {
	found, err := s.agent.Query(ctx, wire.Query{SRQL: in.Query, SQL: in.Dialect, Limit: in.Limit})
	if err != nil {
		return nil, err
	}
	a := &srqlAnswer{caveats: caveatsOf(found.Answer)}
	switch found.View {
	case wire.ViewColumns:
		a.Columns = best(&a.caveats, found.Columns, found.Truncated, in.Limit, func(c wire.ScoredColumn) scored {
			return a.scoredOf(c.FullName(), c.Score, c.Stale, c.Detail)
		})
	case wire.ViewTables:
		a.Tables = best(&a.caveats, found.Tables, found.Truncated, in.Limit, func(t wire.ScoredTable) scored {
			return a.scoredOf(t.FullName(), t.Score, t.Stale, t.Detail)
		})
	case wire.ViewPaths:
		a.Paths = best(&a.caveats, found.Paths, found.Truncated, in.Limit, a.pathOf)
	}
	if len(found.Columns)+len(found.Tables)+len(found.Paths) == 0 {
		a.notice("No results.")
	}
	return a, nil
}

func (s *caveats) scoredOf(name string, score float64, stale bool, detail wire.Detail) scored {
	result := scored{
		Name: name, Score: score, Estimated: detail.Estimated, Stale: s.markStale(stale),
		Summary: clip(detail.Summary), Matched: detail.Matched, Adds: detail.Adds,
	}
	for _, aligned := range detail.Aligned {
		result.Aligned = append(result.Aligned, pair{aligned.From.FullName(), aligned.To.FullName()})
	}
	return result
}
