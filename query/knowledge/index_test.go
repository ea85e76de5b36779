package knowledge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/query/knowledge"
)

func TestBasesThatShareAnIndexStayApart(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	bases, lists := []knowledge.Base{{}}, [][]string{nil}
	for range 500 {
		from, id := max(0, len(bases)-1-rng.IntN(3)), fmt.Sprint(rng.IntN(200))
		list := lists[from]
		if !slices.Contains(list, id) {
			list = append(slices.Clone(list), id)
		}
		bases, lists = append(bases, bases[from].Merge([]knowledge.Entry{{ID: id, Rename: &knowledge.Rename{}}}, "")), append(lists, list)
	}
	for i, base := range bases {
		if !slices.EqualFunc(base.Entries, lists[i], func(e knowledge.Entry, id string) bool { return e.ID == id }) {
			t.Fatalf("base %d does not hold %v", i, lists[i])
		}
		for n := range 200 {
			if id := fmt.Sprint(n); base.Has(id) != slices.Contains(lists[i], id) {
				t.Fatalf("base %d is wrong about %s", i, id)
			}
		}
	}
}
