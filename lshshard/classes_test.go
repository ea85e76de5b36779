package lshshard

import (
	"slices"
	"testing"

	"aurum/profile/catalog"
)

func TestClassesGroupEqualColumns(t *testing.T) {
	quantiles := []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	classes := NewClasses(catalog.New([]*catalog.Table{{Columns: []catalog.Column{
		{Name: "custID", Type: catalog.Integer, Content: 7, Quantiles: quantiles},
		{Name: "day", Type: catalog.Date, Content: 8, Quantiles: quantiles},
		{Name: "customer_id", Type: catalog.Number, Content: 7, Quantiles: quantiles},
		{Name: "days", Type: catalog.Integer, Content: 7, Quantiles: quantiles, Withheld: true},
		{Name: "%", Type: catalog.Text, Content: 9},
		{Name: "#", Type: catalog.Text},
	}}}))
	want := [ClassKinds][][]Node{Jaccard: {{0, 2}, {1}, {4}}, Cosine: {{4}}, Range: {{0, 2}, {1}}, Name: {{0, 2}, {1, 3}, {4}, {5}}}
	next := Node(6)
	for kind := range ClassKinds {
		if first, end := classes.Nodes(kind); first != next || int(end-first) != len(want[kind]) {
			t.Fatalf("%s classes are [%d, %d), want %d from %d", kind, first, end, len(want[kind]), next)
		}
		for _, members := range want[kind] {
			if got := classes.Members(next); !slices.Equal(got, members) {
				t.Errorf("%s class %d has %v, want %v", kind, next, got, members)
			}
			for _, column := range members {
				if class, ok := classes.Of(kind, column); !ok || class != next {
					t.Errorf("column %d is in %s class %d, want %d", column, kind, class, next)
				}
			}
			next++
		}
	}
	if classes.End() != next {
		t.Errorf("End() = %d, want %d", classes.End(), next)
	}
	for _, kind := range []Kind{Jaccard, Cosine, Range, PKFK} {
		if _, ok := classes.Of(kind, 3); ok {
			t.Errorf("a withheld column has a %s class", kind)
		}
	}
}
