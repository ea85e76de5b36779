package drills

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
)

// A question is an SRQL program, or one of the two listings.
type question string

const (
	allTables question = "tables"
	allEdges  question = "edges"
	byName    question = `schemaSearch("customer", "ticket")`
	byValue   question = `valueSearch("C-1001", "SO-24001")` // found in every department
	joins     question = `pkfkCandidate(columns("orders.csv"))`
	joinPath  question = `path(table("payments.csv"), table("customers.csv"), pkfkCandidate(), hops=4)`
)

var (
	// withoutValues can be answered in full while a site is away.
	withoutValues = []question{allTables, allEdges, byName, joins, joinPath}
	questions     = append(slices.Clone(withoutValues), byValue)
)

// reply is an answer whose results are sorted, and name no site.
type reply struct {
	wire.Answer
	results []string
}

func (r *reply) add(parts ...any) { r.results = append(r.results, fmt.Sprintln(parts...)) }

func siteless(edge wire.Edge) wire.Edge {
	edge.From.Site, edge.To.Site = "", ""
	for i := range edge.Also {
		edge.Also[i].From.Site, edge.Also[i].To.Site = "", ""
	}
	return edge
}

func (p *process) ask(q question) (r reply, err error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	switch q {
	case allEdges:
		answer, err := p.Edges(ctx, client.EdgeFilter{}, func(item client.EdgeItem) error {
			r.add(siteless(item.Edge))
			return nil
		})
		if err != nil {
			return r, err
		}
		r.Answer = *answer
	case allTables:
		tables, err := p.Tables(ctx)
		if err != nil {
			return r, err
		}
		r.Answer = tables.Answer
		for _, table := range tables.Results {
			r.add(table.Source, table.Table.Table, table.Rows, table.Columns)
		}
	default:
		result, err := p.Query(ctx, wire.Query{SRQL: string(q)})
		if err != nil {
			return r, err
		}
		r.Answer = result.Answer
		for _, column := range result.Columns {
			r.add(column.Source, column.Table, column.Column.Column, column.Score)
		}
		for _, path := range result.Paths {
			var hops []wire.Edge
			for _, hop := range path.Hops {
				hops = append(hops, siteless(hop.Edge))
			}
			r.add(hops, path.Score)
		}
	}
	slices.Sort(r.results)
	return r, nil
}

// truth is what one agent answers when it has all the sources.
type truth map[question][]string

func loneTruth(t *testing.T, secret string, folders ...string) truth {
	t.Helper()
	lone := newProcess(t, "lone", folders...)
	lone.settings["federation"] = settings{"listen": freeAddress(), "secret": secret, "bootstrap": true}
	lone.env = []string{trapFolder + "=" + t.TempDir()}
	lone.start().ready(1)
	defer lone.kill()
	answers := truth{}
	for _, q := range questions {
		r, err := lone.ask(q)
		if err != nil || !r.Complete || len(r.results) == 0 {
			t.Fatalf("the lone agent answers %s with %+v, %v", q, r, err)
		}
		answers[q] = r.results
	}
	return answers
}

// gives fails unless the agent's answers are complete and true.
func (p *process) gives(want truth, asked ...question) error {
	for _, q := range asked {
		r, err := p.ask(q)
		if err != nil {
			return fmt.Errorf("%s, asked %s: %w", p.site(), q, err)
		}
		if !r.Complete || !slices.Equal(r.results, want[q]) {
			return p.wrong(q, r, want)
		}
	}
	return nil
}

// honest fails unless each answer names what it lacks, or agrees with one of the truths.
func (p *process) honest(truths ...truth) error {
	for _, q := range questions {
		r, err := p.ask(q)
		switch {
		case client.HasCode(err, wire.CodeNoSnapshot):
		case client.HasCode(err, wire.CodeName) && strings.Contains(err.Error(), "not in the graph yet"):
		case err != nil:
			return fmt.Errorf("%s, asked %s: %w", p.site(), q, err)
		case r.Complete != (len(r.Missing) == 0),
			r.Complete && !slices.ContainsFunc(truths, func(want truth) bool { return slices.Equal(r.results, want[q]) }):
			return p.wrong(q, r, truths[len(truths)-1])
		}
	}
	return nil
}

func (p *process) wrong(q question, r reply, want truth) error {
	return fmt.Errorf("%s answers %s with %+v; it lacks %s and adds %s",
		p.site(), q, r.Answer, surplus(want[q], r.results), surplus(r.results, want[q]))
}

func surplus(results, others []string) string {
	extra := slices.DeleteFunc(slices.Clone(results), func(result string) bool { return slices.Contains(others, result) })
	return fmt.Sprintf("%d %q", len(extra), extra[:min(len(extra), 3)])
}
