package query

import (
	"fmt"
	"strings"
	"testing"

	"aurum/lshshard"
	"aurum/query/gindex"
)

func TestATablesJoinsPutParentsFirstAndGuessesLast(t *testing.T) {
	engine := decided(shop(), "link customers:zip_code customers:id", "link items:price customers:email")
	customers, _ := engine.Names().Table("customers")
	const believed = "customers:zip_code>customers:id confirmed, customers:email>items:price confirmed, customers:id>orders:customer_id inferred"
	for guesses, want := range map[bool]string{false: believed, true: believed + ", customers:id>leads.csv:buyer guess"} {
		hops, _, err := engine.Joins(t.Context(), customers, guesses)
		var got []string
		for _, hop := range hops {
			got = append(got, fmt.Sprint(showEdge(hop), " ", hop.Basis))
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}

func TestPathsAreThoseOfTheirSRQL(t *testing.T) {
	engine := New(shop())
	for pair := range uint32(16) {
		request := PathRequest{From: pair / 4, To: pair % 4, Hops: 3, Limit: 5}
		got, err := engine.Paths(t.Context(), request)
		if want := ask(t, engine, request.SRQL(engine.Catalog()), ""); err != nil || show(got) != show(want) {
			t.Errorf("%+v: got %s, %v; want %s", request, show(got), err, show(want))
		}
	}
}

func TestAKeyIsNotOfferedAgainAsAnOverlap(t *testing.T) {
	s := hub(3)
	var edges []lshshard.Edge
	for _, edge := range []lshshard.Edge{
		{From: 0, Link: lshshard.Link{To: 1, Kind: lshshard.Overlap, Weight: 10000}},
		{From: 0, Link: lshshard.Link{To: 1, Kind: lshshard.PKFK, Weight: 6000}},
		{From: 0, Link: lshshard.Link{To: 2, Kind: lshshard.Overlap, Weight: 9000}},
		{From: 2, Link: lshshard.Link{To: 1, Kind: lshshard.Overlap, Weight: 10000}},
	} {
		edges = append(edges, edge, edge.Reverse())
	}
	s.Graph = gindex.Build(edges)
	for limit, want := range map[int]string{1: "paths: t0:id>t1:id 0.6, ...", 2: "paths: t0:id>t1:id 0.6, t0:id>t2:id t2:id>t1:id 0.9"} {
		got, err := New(s).Paths(t.Context(), PathRequest{From: 0, To: 1, Hops: 2, Limit: limit, Overlaps: true})
		if err != nil || show(got) != want {
			t.Errorf("got %s, %v; want %s", show(got), err, want)
		}
	}
}
