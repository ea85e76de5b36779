package composite

import (
	"cmp"
	"math"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// confidence is the weight of an inferred join whose key holds all of the child, and doubt that of one which
	// single keys explain.
	confidence = 0.95
	doubt      = 0.45
	// splitConfidence is the same for a key that is one column here and two there.
	splitConfidence = 0.9
	// copiedShare is how much of a column another must hold to be where it was copied from.
	copiedShare = 0.95
	// flagValues is how many values a yes-or-no column has. Any two such columns agree, so that shows nothing.
	flagValues = 2
)

// Merge adds an edge for each join to the single-column edges, in place of any pkfk edge on its first pair.
// An inferred join yields to a declared edge there, and to a believed one that runs the other way.
func Merge(cat *catalog.Catalog, singles []lshshard.Edge, joins []Join) []lshshard.Edge {
	if len(joins) == 0 {
		return singles
	}
	parents, fixed := map[uint32][]Pair{}, map[Pair]bool{}
	for _, e := range singles {
		if e.Kind == lshshard.PKFK && e.Weight >= lshshard.BelievedKey {
			parents[cat.TableOf(e.From)] = append(parents[cat.TableOf(e.From)], Pair{e.From, e.To})
			fixed[Pair{e.From, e.To}] = e.Flags&lshshard.Declared != 0
		}
	}
	var edges []lshshard.Edge
	replaced, polymorphic := map[Pair]bool{}, map[uint32]bool{}
	carried := FurtherOf(joins)
	// Two columns have one Rest, and a reduced key is the one that yields.
	singles = slices.DeleteFunc(slices.Clone(singles), func(e lshshard.Edge) bool {
		_, taken := carried[Pair{e.From, e.To}]
		return taken && e.Flags&lshshard.Reduced != 0
	})
	for _, j := range joins {
		first, weight := j.Pairs[0], confidence*j.Contained
		_, believed := fixed[first]
		_, opposed := fixed[Pair{first.Key, first.Child}]
		switch {
		case j.Forms != nil && j.joinedAlready(cat, parents):
			continue
		case j.Forms != nil:
			weight = splitConfidence * j.Contained
		case j.Declared:
			weight = 1
		case fixed[first] || opposed: // a table's details repeat its columns, but are not its parent
			continue
		case j.Condition != nil:
			polymorphic[first.Child] = true
		case !believed && !j.extendsParent(cat) && j.explained(cat, parents[cat.TableOf(first.Child)]):
			weight = doubt * j.Contained
		}
		replaced[first], replaced[Pair{first.Key, first.Child}] = true, true
		edges = append(edges, j.edge(cat, weight))
	}
	for _, e := range singles {
		// Without its condition, a polymorphic id joins rows of every type.
		if e.Kind != lshshard.PKFK || !replaced[Pair{e.From, e.To}] && (!polymorphic[e.From] || e.Flags&lshshard.Declared != 0) {
			edges = append(edges, e)
		}
	}
	slices.SortFunc(edges, func(a, b lshshard.Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To))
	})
	return edges
}

// joinedAlready reports a believed key between the two tables, or one that the whole column has as it is.
func (j Join) joinedAlready(cat *catalog.Catalog, parents map[uint32][]Pair) bool {
	child, key := cat.TableOf(j.Pairs[0].Child), cat.TableOf(j.Pairs[0].Key)
	return slices.ContainsFunc(parents[key], func(k Pair) bool { return cat.TableOf(k.Key) == child }) ||
		slices.ContainsFunc(parents[child], func(k Pair) bool {
			return cat.TableOf(k.Key) == key || j.Pairs[0].Child == j.Pairs[1].Child && k.Child == j.Pairs[0].Child
		})
}

// explained reports whether the child's single keys account for the join: they lead to the same parent already,
// or each column refers to another table, or the first was copied from one. Two tables of facts about the same
// things agree in this way without referring to each other.
func (j Join) explained(cat *catalog.Catalog, keys []Pair) bool {
	parent := cat.TableOf(j.Pairs[0].Key)
	if slices.ContainsFunc(keys, func(k Pair) bool { return cat.TableOf(k.Key) == parent && !slices.Contains(j.Pairs, k) }) {
		return true
	}
	for i, p := range j.Pairs {
		if cat.Column(p.Key).Distinct <= flagValues {
			continue
		}
		refers := slices.ContainsFunc(keys, func(k Pair) bool { return k.Child == p.Child })
		copied := !refers && slices.ContainsFunc(keys, func(k Pair) bool {
			return cat.TableOf(k.Key) != parent && holds(cat, cat.TableOf(k.Key), cat.Column(p.Child))
		})
		if copied && i == 0 {
			return true
		} else if !refers && !copied {
			return false
		}
	}
	return true
}

// extendsParent reports a child that is named after its parent, as order_line_tax is after order_line, and lies wholly in it.
func (j Join) extendsParent(cat *catalog.Catalog) bool {
	words := func(column uint32) []string { return names.Tokens(names.TableStem(cat.ColumnID(column).Table)) }
	child, parent := words(j.Pairs[0].Child), words(j.Pairs[0].Key)
	return j.Contained == 1 && len(child) > len(parent) && slices.Equal(child[:len(parent)], parent)
}

// holds reports whether some column of a table has the values of another's.
func holds(cat *catalog.Catalog, table uint32, child *catalog.Column) bool {
	return slices.ContainsFunc(cat.Tables[table].Columns, func(c catalog.Column) bool {
		held, witnesses := c.Holds(child.Sample)
		return (!child.Dense || child.Name == c.Name) && witnesses > 0 && float64(held) >= copiedShare*float64(witnesses)
	})
}

func (j Join) edge(cat *catalog.Catalog, weight float64) lshshard.Edge {
	child, key := cat.ColumnID(j.Pairs[0].Child), cat.ColumnID(j.Pairs[0].Key)
	link := lshshard.Link{
		To: j.Pairs[0].Key, Kind: lshshard.PKFK, Flags: lshshard.Composite,
		Weight: lshshard.WeightOf(weight), Contained: lshshard.WeightOf(j.Contained), Covered: uint8(math.Round(100 * j.Covered)),
		Grounds: lshshard.GroundsOf(lshshard.NamesOf(child.Column, key.Column), lshshard.NoDoubt),
	}
	for flag, set := range map[lshshard.Flags]bool{
		lshshard.Declared: j.Declared, lshshard.ChildUnique: j.ChildUnique, lshshard.KeyUnique: j.KeyUnique, lshshard.Reduced: j.Forms != nil,
		lshshard.SameSource: child.Site == key.Site && child.Source == key.Source,
	} {
		if set {
			link.Flags |= flag
		}
	}
	return lshshard.Edge{From: j.Pairs[0].Child, Link: link}
}
