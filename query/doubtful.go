package query

import (
	"cmp"
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/query/knowledge"
)

// MaxDoubtful is how many doubtful joins can be asked for.
const MaxDoubtful = 10_000

// Doubtful returns the inferred joins whose weights lie nearest to the least that is believed, nearest first.
// Those that are decided, or that a proposal already puts up for review, are left out.
func (e *Engine) Doubtful(ctx context.Context, count int) ([]Edge, []Gap, error) {
	if count == 0 {
		return nil, nil, nil
	}
	proposed := map[string]bool{}
	for _, state := range e.base.Decisions() {
		if state.Status == knowledge.Proposed {
			proposed[state.Subject()] = true
		}
	}
	var edges []Edge
	keepNearest := func() {
		slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(sureness(a.Link.Weight), sureness(b.Link.Weight)) })
		edges = edges[:min(len(edges), count)]
	}
	gaps, err := e.Edges(ctx, EdgeFilter{Kinds: []lshshard.Kind{lshshard.PKFK}, Min: new(0.0)}, func(edge Edge) error {
		if edge.Link.Flags&(lshshard.Declared|lshshard.Confirmed) != 0 || len(proposed) > 0 && proposed[subjectOf(edge)] {
			return nil
		}
		if edges = append(edges, edge); len(edges) == 2*count {
			keepNearest()
		}
		return nil
	})
	keepNearest()
	return edges, gaps, err
}

func sureness(weight lshshard.Weight) lshshard.Weight {
	return max(weight, lshshard.BelievedKey) - min(weight, lshshard.BelievedKey)
}

func subjectOf(edge Edge) string {
	var decision knowledge.Decision
	for _, pair := range append([]ColumnPair{{edge.From, edge.To}}, edge.Also...) {
		decision.Pairs = append(decision.Pairs, knowledge.JoinPair{From: knowledge.ColumnPlace(pair.From), To: knowledge.ColumnPlace(pair.To)})
	}
	return decision.Subject()
}
