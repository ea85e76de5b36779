package query

import (
	"testing"

	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

func TestAViewsColumnInheritsFromItsOriginsOnly(t *testing.T) {
	origin, condition, made := columnID("customers", "email"), columnID("orders", "id"), columnID("items", "price")
	engine := New(shop()).With(knowledge.Base{}.Merge([]knowledge.Entry{
		{ID: "view", View: &knowledge.ViewRecord{
			ID: made.TableID, Columns: []knowledge.ViewColumn{{Name: made.Column, Origins: []catalog.ColumnID{origin}}},
			Conditions: []catalog.ColumnID{condition}, Uses: []catalog.TableID{origin.TableID, condition.TableID},
		}},
		{ID: "origin", Note: &knowledge.Note{On: knowledge.ColumnPlace(origin), Tags: []string{"pii"}}},
		{ID: "condition", Note: &knowledge.Note{On: knowledge.ColumnPlace(condition), Tags: []string{"serial"}}},
	}, ""))
	if notes := engine.InheritedNotes(knowledge.ColumnPlace(made)); len(notes) != 1 || notes[0].On.ColumnID() != origin {
		t.Errorf("it inherits %+v", notes)
	}
	for program, want := range map[string]string{
		`schemaSearch("pii")`:    "columns: customers:email 0.4, items:price 0.4",
		`schemaSearch("serial")`: "columns: orders:id 0.4",
	} {
		if got := show(ask(t, engine, program, "")); got != want {
			t.Errorf("%s: got %q, want %q", program, got, want)
		}
	}
}
