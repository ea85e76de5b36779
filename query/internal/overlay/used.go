package overlay

import (
	"math"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/query/internal/snapshot"
)

const (
	// A join that one query makes, and that the values bear out, weighs usedOnce. With more it nears usedOften.
	usedOnce, usedOften = 0.9, 0.99
	// refutedShare of the values that match is the weight of one that they do not bear out. It is never believed.
	refutedShare = 0.9
)

// use adds a join that people make, or lifts the one that the snapshot has.
func (o *edgeOverlay) use(used snapshot.UsedJoin) {
	cat, pairs := o.snapshot.Catalog, used.Pairs
	// An outer join may well keep many rows of either side that find no match.
	matching := max(used.Contained, used.Covered)
	weight := usedOften - (usedOften-usedOnce)/float64(used.Queries)
	if matching < join.MinContained.Float() {
		weight = refutedShare * matching
	}
	at := o.carrier(pairs)
	if back := turned(pairs); at < 0 && o.carrier(back) >= 0 {
		pairs, at = back, o.carrier(back)
	}
	link := lshshard.Link{Kind: lshshard.PKFK, Weight: lshshard.WeightOf(weight)}
	switch {
	case link.Weight == 0 || at < 0 && len(pairs) == 1: // its two columns carry a join of more
		return
	case len(pairs) == 1:
		link.Contained, link.Covered = lshshard.WeightOf(used.Contained), uint8(math.Round(100*used.Covered))
	case at < 0:
		if _, taken := o.snapshot.Further[pairs[0]]; taken || link.Weight < lshshard.BelievedKey {
			return
		}
		o.used[pairs[0]] = composite.Rest{Pairs: pairs[1:]}
	}
	first := pairs[max(at, 0)]
	link.To, link.Flags = first.Key, FlagsOf(cat, pairs...)
	link.Grounds = lshshard.GroundsOf(lshshard.NamesOf(cat.Column(first.Child).Name, cat.Column(first.Key).Name), lshshard.NoDoubt)
	o.amend(first.Child, amendment{link: link, lift: at >= 0, replace: at < 0})
}
