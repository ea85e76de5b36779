package query

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"aurum/lshshard"
)

func TestListings(t *testing.T) {
	engine := New(shop())
	var got []string
	edge := func(e Hop) error {
		got = append(got, fmt.Sprint(e.Kind, " ", showEdge(e)))
		return nil
	}
	class := func(c Class) error {
		got = append(got, fmt.Sprint(c.Kind, " ", len(c.Columns), " like ", short(c.Columns[0])))
		return nil
	}
	check := func(err error, want ...string) {
		t.Helper()
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v\nwant %q", got, err, want)
		}
		got = nil
	}
	_, err := engine.Edges(t.Context(), EdgeFilter{}, edge)
	check(err, "jaccard customers:email>leads.csv:contact", "jaccard items:order_id>orders:id",
		"name customers:id>orders:id", "name customers:id>orders:customer_id", "name orders:id>orders:customer_id",
		"pkfk items:order_id>orders:id", "pkfk orders:customer_id>customers:id")
	_, err = engine.Edges(t.Context(), EdgeFilter{Kinds: []lshshard.Kind{lshshard.PKFK, lshshard.PKFK}, Min: new(0.0)}, edge)
	check(err, "pkfk items:order_id>orders:id", "pkfk leads.csv:buyer>customers:id", "pkfk orders:customer_id>customers:id")
	_, err = engine.Edges(t.Context(), EdgeFilter{Min: new(0.65), OnClass: class}, edge)
	check(err, "jaccard 2 like items:order_id", "name 2 like customers:id", "name customers:id>orders:customer_id",
		"pkfk items:order_id>orders:id", "pkfk orders:customer_id>customers:id")
}

func TestListingCrossesBatchesAndStopsOnError(t *testing.T) {
	const size = 1034 // over one batch
	engine, count := New(hub(size)), 0
	_, err := engine.Edges(t.Context(), EdgeFilter{}, func(Hop) error { count++; return nil })
	if err != nil || count != size*(size-1)/2 {
		t.Errorf("got %d edges, %v", count, err)
	}
	closed := errors.New("closed")
	if _, err := engine.Edges(t.Context(), EdgeFilter{}, func(Hop) error { return closed }); !errors.Is(err, closed) {
		t.Errorf("got %v", err)
	}
}
