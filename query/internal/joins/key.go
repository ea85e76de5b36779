package joins

import (
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/query/internal/snapshot"
)

// Key is a join by the numbers of its columns, in the direction of its edge. A search holds many, and reads few as hops.
type Key struct {
	lshshard.Edge
	composite.Rest
	// Via lists the tables through which it follows from other keys.
	Via []uint32
}

// KeyOf completes an edge.
func KeyOf(s *snapshot.Snapshot, edge lshshard.Edge) Key {
	return Key{Edge: edge, Rest: s.Further.Of(edge)}
}

// Reverse returns the same key as seen from its other end.
func (k Key) Reverse() Key {
	k.Edge = k.Edge.Reverse()
	return k
}

// Up reports whether the key leads from the child to its parent.
func (k Key) Up() bool { return !reversed(k.Edge) }

// Unique reports whether no value repeats at its start, and at its end.
func (k Key) Unique() (from, to bool) { return uniqueEnds(k.Edge) }

// Columns lists all its pairs, from the child to the key.
func (k Key) Columns() []composite.Pair { return append([]composite.Pair{k.first()}, k.Pairs...) }

// Used counts the known queries that make the join.
func (k Key) Used(s *snapshot.Snapshot) int {
	if len(s.Usage.Joins) == 0 || k.Kind.JoinsClasses() {
		return 0
	}
	return s.Usage.OfJoin(k.Columns())
}

func (k Key) first() composite.Pair {
	if k.Up() {
		return composite.Pair{Child: k.From, Key: k.To}
	}
	return composite.Pair{Child: k.To, Key: k.From}
}

// named returns one of its pairs in the edge's direction.
func (k Key) named(c *catalog.Catalog, at int, p composite.Pair) Pair {
	forms := k.FormsAt(at)
	if k.Up() {
		return Pair{c.ColumnID(p.Child), c.ColumnID(p.Key), forms.Child, forms.Key}
	}
	return Pair{c.ColumnID(p.Key), c.ColumnID(p.Child), forms.Key, forms.Child}
}

// further returns the pairs after the first.
func (k Key) further(c *catalog.Catalog) (pairs []Pair) {
	for i, p := range k.Pairs {
		pairs = append(pairs, k.named(c, i+1, p))
	}
	return pairs
}

// Onward returns the key that follows from two that lead up, if the second starts at columns where the first ends.
// The child then joins its grandparent by itself.
func (k Key) Onward(c *catalog.Catalog, next Key) (Key, bool) {
	if k.Condition != nil || next.Condition != nil || k.Forms != nil || next.Forms != nil || len(next.Pairs) > len(k.Pairs) ||
		len(k.Pairs) == 0 && k.To != next.From || c.TableOf(k.From) == c.TableOf(next.To) {
		return Key{}, false
	}
	own, pairs := k.Columns(), next.Columns()
	for i, onward := range pairs {
		at := slices.IndexFunc(own, func(p composite.Pair) bool { return p.Key == onward.Child })
		if at < 0 {
			return Key{}, false
		}
		pairs[i].Child = own[at].Child
	}
	implied := Key{Edge: next.Edge, Rest: next.Rest, Via: slices.Concat(k.Via, []uint32{c.TableOf(k.To)}, next.Via)}
	implied.From, implied.Pairs = pairs[0].Child, pairs[1:]
	implied.Child = composite.Size{Rows: k.Child.Rows, Distinct: min(k.Child.Distinct, next.Child.Distinct)}
	implied.Weight, implied.Contained = min(k.Weight, next.Weight), lshshard.WeightOf(k.Contained.Float()*next.Contained.Float())
	implied.Flags = next.Flags&(lshshard.KeyUnique|lshshard.Composite) | k.Flags&next.Flags&(lshshard.Declared|lshshard.SameSource)
	if k.Flags&next.Flags&lshshard.ChildUnique != 0 {
		implied.Flags |= lshshard.ChildUnique
	}
	implied.Grounds = lshshard.GroundsOf(lshshard.NamesOf(c.Column(implied.From).Name, c.Column(implied.To).Name), lshshard.NoDoubt)
	return implied, true
}
