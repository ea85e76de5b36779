// Package joins owns what is said of a join: its direction, cardinality, basis, rates and warnings,
// which joins a table has, and the order of the paths between tables.
package joins

import (
	"cmp"
	"slices"
	"strings"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/figure"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// Basis is why an edge is believed.
type Basis string

// The bases. An edge has the first that applies.
const (
	Confirmed Basis = "confirmed" // by a curator
	Declared  Basis = "declared"  // by the source
	Used      Basis = "used"      // in people's queries, and borne out by the values
	Guess     Basis = "guess"     // a foreign key that is less likely than not
	Inferred  Basis = "inferred"  // from values and names
)

// Pair is two columns that a join sets equal.
type Pair struct {
	From, To catalog.ColumnID
	// FromForm and ToForm reduce a side before the two are compared.
	FromForm, ToForm form.Form
}

// Hop is an edge between two columns, in the direction of travel.
type Hop struct {
	Pair
	Also []Pair // the further pairs of a composite key
	// Condition holds a polymorphic key to the child's rows of one type.
	Condition *composite.Condition
	// Folded marks the pairs, in the order of Pairs, that hold only without regard to letter case and outer spaces.
	Folded []bool
	// Via names the tables that a route passes over, since their keys only hand the same values on.
	Via    []catalog.TableID
	Kind   lshshard.Kind
	Weight float64
	Basis  Basis
	// Declared and Confirmed may both hold.
	Declared, Confirmed bool
	// Used counts the known queries that make the join.
	Used int
	// Reversed says that From is the key.
	Reversed bool
	// Cardinality is N:1, 1:N, 1:1 or N:M. It is empty for an edge of likeness.
	Cardinality string
	// MatchRate is the share of the referring column's distinct values that are in the key, or zero if it was not measured.
	MatchRate float64
	// RowMatchRate is the share of the referring table's rows with a value that find a match, if they were counted.
	RowMatchRate *float64
	Note         *knowledge.Annotation

	edge    lshshard.Edge
	rest    composite.Rest
	count   *snapshot.JoinCount
	catalog *catalog.Catalog
}

// HopOf reads an edge of the graph.
func HopOf(s *snapshot.Snapshot, edge lshshard.Edge) Hop { return KeyOf(s, edge).Hop(s) }

// Hop reads a key in the direction of its edge.
func (k Key) Hop(s *snapshot.Snapshot) Hop {
	edge := k.Edge
	hop := Hop{
		Pair: k.named(s.Catalog, 0, k.first()), Also: k.further(s.Catalog), Condition: k.Condition,
		Kind: edge.Kind, Weight: edge.Weight.Float(), Basis: basisOf(edge.Link),
		Declared: edge.Flags&lshshard.Declared != 0, Confirmed: edge.Flags&lshshard.Confirmed != 0,
		edge: edge, rest: k.Rest, catalog: s.Catalog,
	}
	if !edge.Kind.JoinsClasses() {
		hop.Reversed, hop.Cardinality, hop.MatchRate = reversed(edge), cardinality(edge), edge.Contained.Float()
	}
	if hop.Used = k.Used(s); hop.Used > 0 && hop.Basis == Inferred && hop.Kind == lshshard.PKFK {
		hop.Basis = Used
	}
	for _, table := range k.Via {
		hop.Via = append(hop.Via, s.Catalog.Tables[table].ID)
	}
	if len(s.Knowledge().Entries) == 0 { // a listing reads millions of edges
		return hop
	}
	// A rebuild may put another pair of a composite key first, so the note may be on any of them.
	for _, pair := range hop.Pairs() {
		hop.Note = cmp.Or(hop.Note, s.Notes().Of(knowledge.Target{On: knowledge.ColumnPlace(pair.From), To: knowledge.ColumnPlace(pair.To)}))
	}
	return hop
}

// HopsOf reads edges of the graph.
func HopsOf(s *snapshot.Snapshot, edges []lshshard.Edge) []Hop {
	hops := make([]Hop, len(edges))
	for i, edge := range edges {
		hops[i] = HopOf(s, edge)
	}
	return hops
}

// Pairs lists every pair of columns of the hop.
func (h *Hop) Pairs() []Pair { return append([]Pair{h.Pair}, h.Also...) }

// WeightText is the weight as it is shown.
func (h *Hop) WeightText() string { return figure.Score(h.Weight) }

// MatchText is the match rate as it is shown, or empty if there is none. It is that of the rows, unless it says otherwise.
func (h *Hop) MatchText() string {
	switch {
	case h.RowMatchRate != nil && h.count.Exact:
		return figure.Percent(*h.RowMatchRate)
	case h.RowMatchRate != nil:
		return "about " + figure.Percent(*h.RowMatchRate)
	case h.MatchRate > 0:
		return figure.Percent(h.MatchRate) + " of values"
	}
	return ""
}

// MatchesEveryRow reports whether an exact count found a match for each referring row.
func (h *Hop) MatchesEveryRow() bool {
	return h.RowMatchRate != nil && h.count.Exact && *h.RowMatchRate == 1
}

// IgnoresCase reports whether some pair is Folded.
func (h *Hop) IgnoresCase() bool { return slices.Contains(h.Folded, true) }

// Spelling says in words what the hop does to each side that it reduces, or nothing.
func (h *Hop) Spelling() string {
	if h.rest.Forms == nil {
		return ""
	}
	return SpellingOf(h.Pairs())
}

// SpellingOf says what pairs set equal, as in: customer as a whole number = id. It is empty if none has a form.
func SpellingOf(pairs []Pair) string {
	side := func(column catalog.ColumnID, f form.Form) string {
		return strings.TrimSuffix(column.Column+" "+f.Words(), " ")
	}
	said, reduces := make([]string, len(pairs)), false
	for i, p := range pairs {
		said[i], reduces = side(p.From, p.FromForm)+" = "+side(p.To, p.ToForm), reduces || p.FromForm+p.ToForm != ""
	}
	if !reduces {
		return ""
	}
	return strings.Join(said, "; ")
}

// Child returns the table that refers.
func (h *Hop) Child() catalog.TableID {
	if h.Reversed {
		return h.To.TableID
	}
	return h.From.TableID
}

func basisOf(link lshshard.Link) Basis {
	switch {
	case link.Flags&lshshard.Confirmed != 0:
		return Confirmed
	case link.Flags&lshshard.Declared != 0:
		return Declared
	case link.Kind == lshshard.PKFK && link.Weight < lshshard.BelievedKey:
		return Guess
	}
	return Inferred
}

func reversed(edge lshshard.Edge) bool { return edge.Flags&lshshard.Reversed != 0 }

// uniqueEnds reports whether no value repeats at the start of a join, and at its end.
func uniqueEnds(edge lshshard.Edge) (from, to bool) {
	child, key := edge.Flags&lshshard.ChildUnique != 0, edge.Flags&lshshard.KeyUnique != 0
	if reversed(edge) {
		return key, child
	}
	return child, key
}

func cardinality(edge lshshard.Edge) string {
	switch from, to := uniqueEnds(edge); {
	case from && to:
		return "1:1"
	case from:
		return "1:N"
	case to:
		return "N:1"
	}
	return "N:M"
}

// Reach is the share of the distinct values at a join's start that its end holds.
func Reach(edge lshshard.Edge) float64 {
	if reversed(edge) {
		return float64(edge.Covered) / 100
	}
	return edge.Contained.Float()
}
