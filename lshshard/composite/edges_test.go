package composite

import (
	"testing"

	"aurum/profile/catalog"
)

func TestASharedFlagDoesNotMakeSiblingsAJoin(t *testing.T) {
	for distinct, want := range map[int64]bool{2: true, 40: false} {
		table := func(name string) *catalog.Table {
			return &catalog.Table{ID: catalog.TableID{Table: name}, Columns: []catalog.Column{{Name: "game", Distinct: 90}, {Name: "side", Distinct: distinct}}}
		}
		cat := catalog.New([]*catalog.Table{table("a_child"), table("b_sibling"), table("c_games")})
		join := Join{Pairs: []Pair{{0, 2}, {1, 3}}}
		if got := join.explained(cat, []Pair{{0, 4}}); got != want {
			t.Errorf("with %d values in the second column, explained is %v", distinct, got)
		}
	}
}
