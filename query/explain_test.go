package query

import (
	"fmt"
	"strings"
	"testing"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/query/gindex"
	"aurum/query/internal/joins"
)

// joinedShop has one edge, from orders:customer_id (50 rows, 8 values) to customers:id (10 rows).
func joinedShop(link lshshard.Link) (*Engine, lshshard.Edge) {
	s := profiledShop()
	edge := lshshard.Edge{Link: link}
	edge.From, _ = s.Catalog.FindColumn(columnID("orders", "customer_id"))
	edge.To, _ = s.Catalog.FindColumn(columnID("customers", "id"))
	s.Graph = gindex.Build([]lshshard.Edge{edge, edge.Reverse()})
	return New(s), edge
}

var dirtyKey = lshshard.Link{Kind: lshshard.PKFK, Weight: 9000, Contained: 9800, Covered: 80, Grounds: lshshard.GroundsOf(lshshard.NamesAgree, lshshard.NoDoubt), Flags: lshshard.KeyUnique}

func showExplanation(e Explanation) string {
	var evidence, steps []string
	for _, edge := range e.Why.Evidence {
		evidence = append(evidence, edge.Evidence())
	}
	for _, step := range e.How {
		steps = append(steps, step.Primitive)
	}
	return fmt.Sprint(e.Why.Inputs, evidence, steps)
}

func TestWhyAndHow(t *testing.T) {
	engine, _ := joinedShop(dirtyKey)
	const forward = "[s/db/orders:customer_id] [98% of its values are in customers.id; the names agree] "
	for _, c := range []struct {
		program string
		view    ResultType
		want    string
	}{
		{`pkfkCandidate("orders")`, "", forward + "[name columns pkfkCandidate]"},
		{`pkfkCandidate("orders")`, TablesResult, forward + "[name columns pkfkCandidate table]"},
		{`pkfkCandidate("orders")`, PathsResult, forward + "[name columns pkfkCandidate]"},
		{`top(path("orders", "customers", pkfkCandidate()), 1)`, "", forward + "[name columns path]"},
		{`pkfkCandidate("customers:id")`, "", "[s/db/customers:id] [it holds 98% of the values of orders.customer_id; the names agree] [name pkfkCandidate]"},
		{`table(schemaSearch("zip")) AND valueSearch("ann")`, "", `["zip" "ann"] [] [schemaSearch table AND]`},
		{`"orders"`, "", "[s/db/orders] [] [name]"},
	} {
		result, err := engine.Query(t.Context(), c.program, Options{Type: c.view, Why: true, How: true})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, column := range result.Items {
			got = append(got, showExplanation(column.Explanation))
		}
		for _, path := range result.Paths {
			got = append(got, showExplanation(path.Explanation))
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.program, got, c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	clean := dirtyKey
	clean.Contained = lshshard.FullWeight
	for name, c := range map[string]struct {
		link     lshshard.Link
		reversed bool
		want     string
	}{
		"a clean key":     {clean, false, ""},
		"orphans":         {dirtyKey, false, "loses 0: about 2% of the values of orders.customer_id have no match;"},
		"against the key": {clean, true, "multiplies 50: a row of customers matches about 6.2 in orders.customer_id;loses 0: about 20% of the values of customers.id have no match;"},
		"like values":     {lshshard.Link{Kind: lshshard.Jaccard, Weight: 8000}, true, "multiplies 50: a row of customers matches about 6.2 in orders.customer_id;loses 0: about 20% of the values of customers.id have no match;"},
		"like names":      {lshshard.Link{Kind: lshshard.Name, Weight: 8000}, true, ""},
	} {
		engine, edge := joinedShop(dirtyKey)
		c.link.To = edge.To
		if edge.Link = c.link; c.reversed {
			edge = edge.Reverse()
		}
		got := ""
		for _, warning := range joins.PathOf(engine.built, joins.Chain{edge}, 1).Warnings {
			got += fmt.Sprintf("%s %d: %s;", warning.Kind, warning.Rows, warning.Message)
		}
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestACompositeKeyWithRepeatsMayMultiplyRows(t *testing.T) {
	engine, edge := joinedShop(dirtyKey)
	edge.Contained, edge.Flags = lshshard.FullWeight, lshshard.Composite
	engine.built.Further = composite.Further{{Child: edge.From, Key: edge.To}: {Pairs: []composite.Pair{{Child: edge.From - 1, Key: edge.To + 1}}}}
	warnings := joins.PathOf(engine.built, joins.Chain{edge}, 1).Warnings
	if got, want := fmt.Sprintf("%d %s: %s", len(warnings), warnings[0].Kind, warnings[0].Message), "1 multiplies: a row of orders may match many in customers.id + email"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
