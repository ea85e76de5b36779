package joins

import (
	"cmp"
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// MaxDoubtful is how many doubtful joins can be asked for.
const MaxDoubtful = 10_000

// Doubtful returns the inferred joins whose weights are nearest to 0.5, nearest first.
// Left out are those that are decided or already up for review, and those that only a copy, a summary or a deprecated table raises.
func Doubtful(ctx context.Context, r *snapshot.Reader, count int) (hops []Hop, err error) {
	if count == 0 {
		return nil, nil
	}
	proposed := map[string]bool{}
	for _, state := range r.Knowledge().Decisions() {
		if state.Status == knowledge.Proposed {
			proposed[state.Subject()] = true
		}
	}
	keepNearest := func() {
		slices.SortStableFunc(hops, func(a, b Hop) int { return cmp.Compare(sureness(a.edge.Weight), sureness(b.edge.Weight)) })
		hops = hops[:min(len(hops), count)]
	}
	err = List(ctx, r, Filter{Kinds: []lshshard.Kind{lshshard.PKFK}, Min: new(0.0)}, func(hop Hop) error {
		if hop.Declared || hop.Confirmed || (len(proposed) > 0 && proposed[subjectOf(hop)]) {
			return nil
		}
		if r.Standing(r.Catalog.TableOf(hop.edge.From)) < snapshot.Ordinary || r.Standing(r.Catalog.TableOf(hop.edge.To)) < snapshot.Ordinary ||
			hop.edge.Grounds.Doubt().StandsIn() || hop.edge.Grounds.Doubt() == lshshard.Overruled {
			return nil
		}
		if hops = append(hops, hop); len(hops) == 2*count {
			keepNearest()
		}
		return nil
	})
	keepNearest()
	return hops, err
}

func sureness(weight lshshard.Weight) lshshard.Weight {
	return max(weight, lshshard.BelievedKey) - min(weight, lshshard.BelievedKey)
}

func subjectOf(hop Hop) string {
	var decision knowledge.Decision
	for _, pair := range hop.Pairs() {
		decision.Pairs = append(decision.Pairs, knowledge.JoinPair{From: knowledge.ColumnPlace(pair.From), To: knowledge.ColumnPlace(pair.To)})
	}
	return decision.Subject()
}
