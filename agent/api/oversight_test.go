package api

import (
	"slices"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
)

func TestAPartBeyondTheEndIsTheLast(t *testing.T) {
	items := []int{0, 1, 2, 3}
	for offset, want := range map[int][]int{0: {0, 1}, 1: {1, 2}, 3: {3}, 4: {2, 3}, 99: {2, 3}} {
		var answer wire.Answer
		part := partOf(items, paging{offset, 2}, &answer)
		if !slices.Equal(part.Results, want) || part.Offset != want[0] || part.Total != len(items) || answer.Truncated != (offset < 2) {
			t.Errorf("from %d: got %+v, truncated %v", offset, part, answer.Truncated)
		}
	}
}

func TestAQueryKeepsToItsLimit(t *testing.T) {
	c := newStar(4).serve(t)
	for limit, want := range map[int]int{0: 5, 2: 2, 5: 5} {
		result, err := c.Query(t.Context(), wire.Query{SRQL: "all()", Limit: limit})
		if err != nil || len(result.Columns) != want || result.Truncated != (want < 5) {
			t.Errorf("limit %d: got %+v, %v", limit, result, err)
		}
	}
	if _, err := c.Query(t.Context(), wire.Query{SRQL: "all()", Limit: -1}); !client.HasCode(err, wire.CodeBadRequest) {
		t.Errorf("a negative limit gave %v", err)
	}
}

func TestEmptyPartsAreLists(t *testing.T) {
	c := newStar(1).serve(t)
	if problems, err := c.Problems(t.Context(), client.Page{Offset: 7}); err != nil || problems.Results == nil || problems.Offset != 0 {
		t.Errorf("got %+v, %v", problems, err)
	}
	if columns, err := c.DisclosedColumns(t.Context(), client.Page{}); err != nil || columns.Results == nil || columns.Missing == nil {
		t.Errorf("got %+v, %v", columns, err)
	}
	if _, err := c.ReviewQueue(t.Context(), -1, 0); !client.HasCode(err, wire.CodeBadRequest) {
		t.Errorf("a negative offset gave %v", err)
	}
}
