package query

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/gindex"
)

// heldValues is a value index in which each hash has fixed hits.
type heldValues struct {
	hits map[uint64][]ValueHit
	gaps []Gap
}

func (h heldValues) Search(_ context.Context, hashes []uint64) (hits []ValueHit, _ []Gap, _ error) {
	for i, hash := range hashes {
		for _, hit := range h.hits[hash] {
			hit.Hash = i
			hits = append(hits, hit)
		}
	}
	return hits, h.gaps, nil
}

func columnID(table, column string) catalog.ColumnID {
	return catalog.ColumnID{TableID: catalog.TableID{Site: "s", Source: "db", Table: table}, Column: column}
}

func snapshotOf(tables []*catalog.Table) Snapshot {
	c := catalog.New(tables)
	return Snapshot{Catalog: c, Classes: lshshard.NewClasses(c), Graph: gindex.Build(nil), Values: heldValues{}}
}

// shop has orders that refer to customers, items that refer to orders, and a list of leads like the customers.
func shop() Snapshot {
	table := func(name, comment string, columns ...catalog.Column) *catalog.Table {
		return &catalog.Table{ID: columnID(name, "").TableID, Comment: comment, Columns: columns}
	}
	type column = catalog.Column
	s := snapshotOf([]*catalog.Table{
		table("customers", "", column{Name: "id", Content: 1}, column{Name: "email", Content: 2}, column{Name: "zip_code"}),
		table("items", "Lines of an order", column{Name: "order_id", Content: 3}, column{Name: "price", Comment: "before customer discounts"}),
		table("leads.csv", "", column{Name: "contact", Content: 4}, column{Name: "buyer"}),
		table("orders", "", column{Name: "id", Content: 3}, column{Name: "customer_id", Content: 5}),
	})
	var edges []lshshard.Edge
	link := func(kind lshshard.Kind, weight float64, from, to catalog.ColumnID) {
		a, _ := s.Catalog.FindColumn(from)
		b, _ := s.Catalog.FindColumn(to)
		if kind.JoinsClasses() {
			a, _ = s.Classes.Of(kind, a)
			b, _ = s.Classes.Of(kind, b)
		}
		edge := lshshard.Edge{From: a, Link: lshshard.Link{To: b, Kind: kind, Weight: lshshard.WeightOf(weight)}}
		edges = append(edges, edge, edge.Reverse())
	}
	link(lshshard.PKFK, 0.9, columnID("orders", "customer_id"), columnID("customers", "id"))
	link(lshshard.PKFK, 0.8, columnID("items", "order_id"), columnID("orders", "id"))
	link(lshshard.PKFK, 0.3, columnID("leads.csv", "buyer"), columnID("customers", "id"))
	link(lshshard.Jaccard, 0.6, columnID("leads.csv", "contact"), columnID("customers", "email"))
	link(lshshard.Name, 0.7, columnID("orders", "customer_id"), columnID("customers", "id"))
	s.Graph = gindex.Build(edges)
	s.Values = heldValues{hits: map[uint64][]ValueHit{
		s.Key.SearchHashes("ann")[0]: {
			{ID: columnID("customers", "email")}, {ID: columnID("leads.csv", "contact"), Whole: true}, {ID: columnID("newer", "x")},
		},
		s.Key.SearchHashes("90000000000000000001")[0]: {{ID: columnID("orders", "id"), Whole: true}},
	}}
	return s
}

// hub has many tables whose one column is named id.
func hub(size int) Snapshot {
	var tables []*catalog.Table
	for i := range size {
		tables = append(tables, &catalog.Table{ID: columnID(fmt.Sprint("t", i), "").TableID, Columns: []catalog.Column{{Name: "id"}}})
	}
	return snapshotOf(tables)
}

func short(id catalog.ColumnID) string { return id.Table + ":" + id.Column }

func showEdge(edge Hop) string { return short(edge.From) + ">" + short(edge.To) }

func show(result *Result) string {
	var rows []string
	for _, item := range result.Items {
		rows = append(rows, fmt.Sprintf("%s %.2g", strings.TrimSuffix(short(item.ID), ":"), item.Score))
	}
	for _, path := range result.Paths {
		var hops []string
		for _, hop := range path.Hops {
			hops = append(hops, showEdge(hop))
		}
		rows = append(rows, fmt.Sprintf("%s %.2g", strings.Join(hops, " "), path.Score))
	}
	if result.Truncated {
		rows = append(rows, "...")
	}
	return string(result.Type) + ": " + strings.Join(rows, ", ")
}

func ask(t *testing.T, engine *Engine, program string, view ResultType) *Result {
	t.Helper()
	result, err := engine.Query(t.Context(), program, Options{Type: view})
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return result
}
