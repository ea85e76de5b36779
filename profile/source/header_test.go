package source

import (
	"slices"
	"testing"
)

func TestNameColumnsKeepsRealNames(t *testing.T) {
	got := NameColumns([]string{"id", "id", "", "id_2", "column_3", " id ", "ID"})
	want := []Column{{Name: "id"}, {Name: "id_3"}, {Name: "column_3_2", Unnamed: true}, {Name: "id_2"}, {Name: "column_3"}, {Name: "id_4"}, {Name: "ID"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
