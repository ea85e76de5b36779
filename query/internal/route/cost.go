package route

import (
	"math"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/query/internal/joins"
	"aurum/query/internal/snapshot"
)

// Costs are in hops: a route of one more hop costs 1 more.
const (
	// doubtCost is for each halving of a key's weight, and guessCost for a key that is not believed at all,
	// shared among its columns.
	doubtCost, guessCost = 1.0, 2.0
	// lossCost is for each of a join's two tables that keeps no more than leastKept of its rows. All the rows lost in
	// a hop weigh less than another hop, which only rarely means the same.
	lossCost, leastKept = 0.25, 0.01
	// repeatCost is for a key that itself has repeats, and so multiplies rows.
	repeatCost = 0.3
	// conditionCost keeps a log that points at everything from being the way between any two tables.
	conditionCost = 1.5
	// reducedCost outweighs all the rows that a key may lose, so that one which holds as it is written comes first.
	reducedCost = 0.6
	// unusedCost is for a key that no known query makes, if any are known. It halves with the first, and goes on falling.
	unusedCost = 0.4
	// impliedCost lets a key of the child's own come before one that follows from two others.
	impliedCost = 0.05
	// crossingCost is for a hop between two sources. detourCost is for a table in a source that holds none of those asked for.
	crossingCost, detourCost = 0.3, 1.5
	// derivedCost and outOfUseCost are for passing through a copy or a summary, and through a deprecated table.
	derivedCost, outOfUseCost = 3.0, 5.0
	// uncertifiedCost is for passing through any table that is not certified.
	uncertifiedCost = 0.02
	// sharedParentCost is for going up to a parent and down to another of its children. It is doubled if they are unrelated,
	// and only a part of it applies if either has one row for each of the parent's.
	sharedParentCost, extensionShare = 1.5, 0.2
	// crowd is the number of rows of each of two children, for one of their parent, from which that is only a category.
	crowd = 20
)

// KeyCost is what a person holds against a key, whichever way it is taken.
func KeyCost(s *snapshot.Snapshot, key joins.Key) float64 {
	size := key.Size(s.Catalog)
	cost := 1 - doubtCost*math.Log2(max(key.Weight.Float(), leastKept)) + impliedCost*float64(len(key.Via))
	for _, end := range [...]joins.End{size.From, size.To} {
		cost += lossCost * math.Log(max(end.Kept(), leastKept)) / math.Log(leastKept)
	}
	cost += when(len(s.Usage.Joins) > 0, unusedCost/float64(1+key.Used(s)))
	return cost + when(isGuess(key), guessCost/float64(1+len(key.Pairs))) + when(key.Flags&lshshard.KeyUnique == 0, repeatCost) +
		when(key.Condition != nil, conditionCost) + when(key.Forms != nil, reducedCost) + when(key.Flags&lshshard.SameSource == 0, crossingCost)
}

func isGuess(key joins.Key) bool {
	return key.Kind != lshshard.PKFK || key.Weight < lshshard.BelievedKey
}

// PassingCost is what a person holds against a table that they did not ask for.
func PassingCost(s *snapshot.Snapshot, table uint32) float64 {
	switch s.Standing(table) {
	case snapshot.OutOfUse:
		return outOfUseCost
	case snapshot.Derived:
		return derivedCost
	case snapshot.Ordinary:
		return uncertifiedCost
	case snapshot.Trusted:
	}
	return 0
}

// turn judges two keys that leave one use of a table.
type turn struct {
	cost float64
	// unrelated says that their far ends only share a category, as two tables that each have a country do.
	unrelated bool
}

func (g *graph) turn(a, b *arc) (turn, bool) {
	// One id refers to one table in each row, and a key back to where it came from adds nothing.
	if a.From == b.From && (a.Up() && b.Up() && (a.Condition != nil || b.Condition != nil) || a.To == b.To && a.Up() == b.Up()) {
		return turn{}, false
	}
	if a.Up() != b.Up() && !g.asked[a.from] && a.Weight >= lshshard.BelievedKey && b.Weight >= lshshard.BelievedKey && a.to != a.from && b.to != b.from {
		if a.Up() {
			a, b = b, a
		}
		// The key that follows from these two does without the table.
		if _, follows := g.onward(a.Reverse(), b.Key); follows && len(a.Via)+len(b.Via) < maxVia {
			return turn{}, false
		}
	}
	if a.Up() || b.Up() {
		return turn{}, true
	}
	_, oneA := a.Unique()
	_, oneB := b.Unique()
	if oneA || oneB {
		return turn{cost: extensionShare * sharedParentCost}, true
	}
	sizeA, sizeB := a.Size(g.Catalog), b.Size(g.Catalog)
	crowded := sizeA.Rows >= crowd*sizeA.From.Matched && sizeB.Rows >= crowd*sizeB.From.Matched
	unrelated := !g.asked[a.from] && (crowded || g.Roles.Kind(a.from) == role.Lookup)
	return turn{sharedParentCost * (1 + when(unrelated, 1)), unrelated}, true
}

func when(condition bool, cost float64) float64 {
	if condition {
		return cost
	}
	return 0
}
