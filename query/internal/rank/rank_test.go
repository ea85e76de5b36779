package rank

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/query/gindex"
	"aurum/query/internal/naming"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

func TestTheBestAreTheStartOfAWholeSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		s, count := &searcher{facts: &facts{}}, 1+random.IntN(20)
		var tables []uint32
		for _, table := range random.Perm(random.IntN(200)) {
			tables, s.scores = append(tables, uint32(table)), append(s.scores, float64(random.IntN(9)))
			s.facts.families = append(s.facts.families, []*role.Family{nil, {}}[random.IntN(2)])
			s.facts.standings = append(s.facts.standings, snapshot.Standing(random.IntN(2)))
		}
		want := slices.SortedFunc(slices.Values(tables), s.better)
		if got := s.best(tables, count); !slices.Equal(got, want[:min(len(want), count)]) {
			t.Fatalf("got %v, want %d of %v", got, count, want)
		}
	}
}

func TestPhrasesAreWhatMayBeOneCell(t *testing.T) {
	for text, want := range map[string]string{
		`ada m lovell`: "ada m lovell",
		`Show songs like "hey jude", from New York, Los Angeles or São Paulo; then count them by the year and month`: "hey jude|New York|Los Angeles|São Paulo",
		`one`: "",
	} {
		var got []string
		q := readQuestion(text)
		for _, at := range q.phrases() {
			got = append(got, q.typed(at))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

// empty is a graph without edges, and a value index that counts what it is asked.
type empty struct{ hashes int }

func (e *empty) Search(_ context.Context, hashes []uint64) ([]snapshot.ValueHit, []snapshot.Gap, error) {
	e.hashes += len(hashes)
	return nil, nil, nil
}

func (*empty) Neighbours(_ context.Context, request gindex.Request) (gindex.Adjacency, error) {
	return gindex.Adjacency{Links: make([][]lshshard.Link, len(request.Nodes))}, nil
}

func FuzzQuestion(f *testing.F) {
	for _, seed := range []string{"it's “a b” \xff -1 客户, Ünï's? % .csv", strings.Repeat("Aa-Bb ", 200), strings.Repeat("订单", 200), "the of", "' \""} {
		f.Add(seed, "客户订单/orderLines.xlsx#a")
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		c, values := catalog.New([]*catalog.Table{{ID: catalog.TableID{Source: "x", Table: name}, Columns: []catalog.Column{{Name: text, Comment: name}}}}), &empty{}
		s := snapshot.Snapshot{Catalog: c, Classes: &lshshard.Classes{}, Graph: values, Values: values, Roles: role.New(c, nil)}.With(knowledge.Base{})
		found, err := New(s, naming.New(c)).Tables(t.Context(), s.NewReader(), Request{Text: text, Limit: 5})
		if err != nil || values.hashes > MaxValueHashes || found.Total != len(found.Tables) {
			t.Errorf("%d hashes were sent for %+v: %v", values.hashes, found, err)
		}
	})
}
