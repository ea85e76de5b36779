package query

import (
	"fmt"
	"testing"

	"aurum/query/knowledge"
)

func notedPlace(table, column string) knowledge.Place {
	return knowledge.ColumnPlace(columnID(table, column))
}

func notedShop(notes ...knowledge.Note) *Engine {
	var base knowledge.Base
	for i := range notes {
		base = base.Merge([]knowledge.Entry{{ID: fmt.Sprint(i), Note: &notes[i]}}, "")
	}
	return New(shop()).With(base)
}

func TestSearchFindsNotes(t *testing.T) {
	engine := notedShop(
		knowledge.Note{On: notedPlace("orders", ""), Text: "One row for each checkout", Owner: "Ana Lima"},
		knowledge.Note{On: notedPlace("", ""), Tags: []string{"legacy"}},
		knowledge.Note{On: notedPlace("customers", "email"), Tags: []string{"pii", "prize"}, Fields: []knowledge.Field{{Key: "retention", Value: "seven years"}}},
		knowledge.Note{On: notedPlace("items", "order_id"), To: new(notedPlace("orders", "id")), Text: "since the merger"},
		knowledge.Note{On: notedPlace("gone", "x"), Tags: []string{"pii"}},
		knowledge.Note{On: notedPlace("items", "price"), Text: "obsolete"},
		knowledge.Note{On: notedPlace("items", "price"), DropAll: true},
	)
	for program, want := range map[string]string{
		`tableSearch("checkouts")`:        "tables: orders 0.4",
		`tableSearch("lima")`:             "tables: orders 0.4",
		`tableSearch("legacy")`:           "tables: customers 0.4, items 0.4, leads.csv 0.4, orders 0.4",
		`schemaSearch("PII")`:             "columns: customers:email 0.4",
		`schemaSearch("retention years")`: "columns: customers:email 0.4",
		`schemaSearch("merger")`:          "columns: items:order_id 0.4, orders:id 0.4",
		`schemaSearch("obsolete")`:        "columns: ",
		// A word of a note is no typo of a name, nor the other way round.
		`schemaSearch("prize")`: "columns: customers:email 0.4",
		`schemaSearch("price")`: "columns: items:price 1",
	} {
		if got := show(ask(t, engine, program, "")); got != want {
			t.Errorf("%s: got %q, want %q", program, got, want)
		}
	}
}

func TestAnEdgeCarriesItsNoteEitherWay(t *testing.T) {
	engine := notedShop(knowledge.Note{On: notedPlace("orders", "id"), To: new(notedPlace("items", "order_id")), Text: "join"})
	for program, noted := range map[string]int{`path("items", "customers", pkfkCandidate())`: 0, `path("customers", "items", pkfkCandidate())`: 1} {
		hops := ask(t, engine, program, "").Paths[0].Hops
		if hops[noted].Note == nil || hops[noted].Note.Text != "join" || hops[1-noted].Note != nil {
			t.Errorf("%s: %+v", program, hops)
		}
	}
	if note := engine.NoteOn(notedPlace("orders", "id")); note != nil {
		t.Errorf("the edge's note is on its column: %+v", note)
	}
}

func TestEdgesOfEveryKindCanBeNoted(t *testing.T) {
	for target, want := range map[knowledge.Target]bool{
		{On: notedPlace("customers", "id"), To: notedPlace("leads.csv", "buyer")}:      true, // a weak guess, from its key
		{On: notedPlace("customers", "email"), To: notedPlace("leads.csv", "contact")}: true,
		{On: notedPlace("customers", "id"), To: notedPlace("orders", "id")}:            true, // one class of names
		{On: notedPlace("customers", "email"), To: notedPlace("leads.csv", "buyer")}:   false,
	} {
		if got, err := notedShop().MayHaveEdge(t.Context(), target.On, target.To); got != want || err != nil {
			t.Errorf("%v: %v, %v", target, got, err)
		}
	}
}
