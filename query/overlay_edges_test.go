package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/query/gindex"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

func shopPlace(name string) knowledge.Place {
	table, column, _ := strings.Cut(name, ":")
	return knowledge.ColumnPlace(columnID(table, column))
}

// decided lays lines such as "link a:x b:y" over a snapshot.
func decided(snapshot Snapshot, lines ...string) *Engine {
	var base knowledge.Base
	for i, line := range lines {
		words := strings.Fields(line)
		decision := &knowledge.Decision{Unlink: words[0] == "unlink", Proposed: words[0] == "propose"}
		for pair := range slices.Chunk(words[1:], 2) {
			decision.Pairs = append(decision.Pairs, knowledge.JoinPair{From: shopPlace(pair[0]), To: shopPlace(pair[1])})
		}
		base.Entries = append(base.Entries, knowledge.Entry{ID: fmt.Sprint(i), Decision: decision})
	}
	return New(snapshot).With(base)
}

func listedJoins(t *testing.T, engine *Engine) string {
	var joins []string
	_, err := engine.Edges(t.Context(), EdgeFilter{Kinds: []lshshard.Kind{lshshard.PKFK}}, func(edge Hop) error {
		text := showEdge(edge) + strings.Repeat("+", len(edge.Also))
		if edge.Confirmed {
			text += "!"
		}
		joins = append(joins, text)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(joins, " ")
}

func TestDecisionsChangeTheEdges(t *testing.T) {
	const items, orders = "items:order_id>orders:id", "orders:customer_id>customers:id"
	for lines, want := range map[string]string{
		"unlink customers:id orders:customer_id":                              items,
		"link orders:customer_id customers:id":                                items + " " + orders + "!",
		"link customers:id orders:customer_id":                                "customers:id>orders:customer_id! " + items,
		"link leads.csv:buyer customers:id":                                   items + " leads.csv:buyer>customers:id! " + orders,
		"unlink items:order_id orders:id,link items:order_id orders:id":       items + "! " + orders,
		"link leads.csv:contact customers:email leads.csv:buyer customers:id": items + " leads.csv:contact>customers:email+! " + orders,
		"propose leads.csv:buyer customers:id,link gone:x customers:id":       items + " " + orders,
		"unlink orders:customer_id customers:id orders:id customers:zip_code": items + " " + orders,
	} {
		if got := listedJoins(t, decided(shop(), strings.Split(lines, ",")...)); got != want {
			t.Errorf("%s: got %s, want %s", lines, got, want)
		}
	}
}

func TestCompositeJoinsAreDecidedInAnyOrder(t *testing.T) {
	s := shop()
	number := func(name string) uint32 {
		column, _ := s.Catalog.FindColumn(shopPlace(name).ColumnID())
		return column
	}
	carrier := composite.Pair{Child: number("items:order_id"), Key: number("orders:id")}
	edge := lshshard.Edge{From: carrier.Child, Link: lshshard.Link{To: carrier.Key, Kind: lshshard.PKFK, Weight: 7000, Flags: lshshard.Composite}}
	s.Graph = gindex.Build([]lshshard.Edge{edge, edge.Reverse()})
	s.Further = composite.Further{carrier: {Pairs: []composite.Pair{{Child: number("items:price"), Key: number("orders:customer_id")}}}}
	const pairs = " items:price orders:customer_id items:order_id orders:id"
	for line, want := range map[string]string{"link" + pairs: "items:order_id>orders:id+!", "unlink" + pairs: ""} {
		if got := listedJoins(t, decided(s, line)); got != want {
			t.Errorf("%s: %s", line, got)
		}
	}
	if got := listedJoins(t, New(s)); got != "items:order_id>orders:id+" {
		t.Error("the snapshot itself changed:", got)
	}
}

func TestQueriesSeeDecisions(t *testing.T) {
	linked, unlinked := decided(shop(), "link leads.csv:contact customers:email"), decided(shop(), "unlink orders:customer_id customers:id")
	for _, program := range []string{`path("leads.csv", "items", pkfkCandidate(), hops=3)`, `path("items", "leads.csv", pkfkCandidate(), hops=3)`, `viewSearch("buyer", "price")`} {
		if before := ask(t, New(shop()), program, ""); len(before.Paths) != 0 {
			t.Errorf("%s before: %s", program, show(before))
		}
		result, err := linked.Query(t.Context(), program, Options{Why: true})
		if err != nil || len(result.Paths) == 0 || !strings.Contains(showExplanation(result.Paths[0].Explanation), "a curator confirmed") {
			t.Errorf("%s: %+v, %v", program, result, err)
		}
	}
	for _, program := range []string{`pkfkCandidate("customers:id")`, `pkfkCandidate("orders:customer_id")`, `path("customers", "items", pkfkCandidate(), hops=3)`} {
		if before, after := ask(t, New(shop()), program, ""), ask(t, unlinked, program, ""); len(before.Items)+len(before.Paths) == 0 || len(after.Items)+len(after.Paths) != 0 {
			t.Errorf("%s: %s, then %s", program, show(before), show(after))
		}
	}
}

func TestProposalsLeaveTheGraphUnwrapped(t *testing.T) {
	s := shop()
	if decided(s, "propose leads.csv:buyer customers:id").indexes.Snapshot.Graph != s.Graph {
		t.Error("the graph is wrapped")
	}
}

func TestDoubtfulJoinsAreTheUndecidedNearestToBelief(t *testing.T) {
	for line, want := range map[string]string{
		"link items:price customers:id":        "leads.csv:buyer>customers:id",
		"link leads.csv:buyer customers:id":    "items:order_id>orders:id",
		"unlink leads.csv:buyer customers:id":  "items:order_id>orders:id",
		"propose customers:id leads.csv:buyer": "items:order_id>orders:id",
	} {
		edges, _, err := decided(shop(), line).Doubtful(t.Context(), 1)
		if err != nil || len(edges) != 1 || showEdge(edges[0]) != want {
			t.Errorf("%s: %v, %v", line, edges, err)
		}
	}
}

// fewShared is an exact index in which any two columns share one value.
type fewShared struct{ snapshot.ExactIndex }

func (fewShared) Stamp(catalog.TableID) uint64 { return 1 }

func (fewShared) Shared(context.Context, catalog.ColumnID, catalog.ColumnID) (int64, error) {
	return 1, nil
}

func TestAnExactCountDropsAKeyUnlessItIsDeclared(t *testing.T) {
	for flags, want := range map[lshshard.Flags]string{0: "dropped", lshshard.Declared: "corrected 12% of values"} {
		link := dirtyKey
		link.Flags |= flags
		engine, _ := joinedShop(link)
		engine.built.Exact = fewShared{}
		report, err := engine.Verify(t.Context(), nil)
		if err != nil || len(report.Checks) != 1 {
			t.Fatal(report, err)
		}
		orders, _ := engine.Names().Table("orders")
		hops, _, err := engine.With(knowledge.Base{}.Merge(report.Entries, "")).Joins(t.Context(), orders, true)
		got := string(report.Checks[0].Outcome)
		for _, hop := range hops {
			got += " " + hop.MatchText()
		}
		if err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
