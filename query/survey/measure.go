package survey

import (
	"cmp"
	"slices"

	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// Values is a site's private knowledge of its columns.
type Values interface {
	// Column is nil for one whose rows are not read, such as a view's.
	Column(id catalog.ColumnID) *catalog.Column
	// Shared counts the distinct values that two columns both hold.
	Shared(a, b catalog.ColumnID) (int64, error)
}

// Measure turns each join towards its key, and checks it against the values. Joins that then agree become one.
func Measure(joins []knowledge.UsedJoin, values Values) (measured []knowledge.UsedJoin, _ error) {
	at := map[string]int{}
	for _, join := range joins {
		if slices.ContainsFunc(join.Pairs, func(p knowledge.JoinPair) bool {
			return values.Column(p.From.ColumnID()) == nil || values.Column(p.To.ColumnID()) == nil
		}) {
			continue
		}
		if join.Pairs = towardsKey(join.Pairs, values); join.Pairs[0].From == join.Pairs[0].To {
			continue // a table's rows are paired with each other, which is no reference
		}
		subject := (&knowledge.Decision{Pairs: join.Pairs}).Subject()
		if i, known := at[subject]; known {
			measured[i].Queries += join.Queries
			continue
		}
		join.Contained, join.Covered = 1, 1
		for _, pair := range join.Pairs {
			shared, err := values.Shared(pair.From.ColumnID(), pair.To.ColumnID())
			if err != nil {
				return nil, err
			}
			share := func(of knowledge.Place) float64 {
				return float64(shared) / float64(max(values.Column(of.ColumnID()).Distinct, 1))
			}
			join.Contained, join.Covered = min(join.Contained, share(pair.From)), min(join.Covered, share(pair.To))
		}
		at[subject], measured = len(measured), append(measured, join)
	}
	return measured, nil
}

// towardsKey takes for the key the side whose values repeat least. If one of its columns is unique, the other pairs
// only filter, as a tenant's id does.
func towardsKey(pairs []knowledge.JoinPair, values Values) []knowledge.JoinPair {
	turned := make([]knowledge.JoinPair, len(pairs))
	for i, pair := range pairs {
		turned[i] = knowledge.JoinPair{From: pair.To, To: pair.From}
	}
	key := func(pair knowledge.JoinPair) *catalog.Column { return values.Column(pair.To.ColumnID()) }
	better := func(a, b knowledge.JoinPair) int {
		return cmp.Or(cmp.Compare(key(b).Uniqueness(), key(a).Uniqueness()), cmp.Compare(key(b).Distinct, key(a).Distinct))
	}
	pairs = slices.Clone(pairs)
	slices.SortStableFunc(pairs, better)
	if slices.SortStableFunc(turned, better); better(turned[0], pairs[0]) < 0 {
		pairs = turned
	}
	if key(pairs[0]).Unique() {
		return pairs[:1]
	}
	return pairs
}
