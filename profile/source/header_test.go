package source

import (
	"reflect"
	"testing"

	"aurum/profile/catalog"
)

func TestNameColumnsKeepsRealNames(t *testing.T) {
	got := NameColumns([]string{"id", "id", "", "id_2", "column_3", " id ", "ID"})
	want := []Column{{Name: "id"}, {Name: "id_3"}, {Name: "column_3_2", Unnamed: true}, {Name: "id_2"}, {Name: "column_3"}, {Name: "id_4"}, {Name: "ID"}}
	for _, i := range []int{1, 2, 5} {
		want[i].Provenance = &catalog.Provenance{Fields: []string{"id"}}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
