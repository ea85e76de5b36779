package joins

import (
	"cmp"
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/figure"
	"aurum/query/internal/snapshot"
)

// Chain is edges in travel order.
type Chain []lshshard.Edge

// Certainty is the product of the chain's weights.
func (c Chain) Certainty() float64 {
	product := 1.0
	for _, edge := range c {
		product *= edge.Weight.Float()
	}
	return product
}

// MostCertainFirst orders chains by certainty alone.
func MostCertainFirst(a, b Chain) int { return cmp.Compare(b.Certainty(), a.Certainty()) }

// BestFirst is the order of paths, which the G-Index gives too: the shortest first, then the most certain.
func BestFirst(a, b Chain) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), MostCertainFirst(a, b), slices.CompareFunc(a, b, CompareEdges))
}

// CompareEdges orders edges by their place in the catalog.
func CompareEdges(a, b lshshard.Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Flags, b.Flags))
}

// Path is a way to join tables.
type Path struct {
	Score     float64
	ScoreText string
	Hops      []Hop
	Warnings  []Warning
	// Rows is how many rows the whole join gives. It is nil if that is unknown, and exact only if RowsExact is set.
	Rows      *int64
	RowsExact bool
	// Doubt says why a route is only a guess.
	Doubt string
	// Tables is set if the hops form a tree: for a route of several tables, and for viewSearch, which also sets Gives.
	Tables []catalog.TableID
	Gives  []Given
}

// Given is the column that has a name or a value that was asked for.
type Given struct {
	Term   string
	Column catalog.ColumnID
}

// PathOf reads a chain of edges.
func PathOf(s *snapshot.Snapshot, chain Chain, score float64) Path {
	return PathAlong(HopsOf(s, chain), score)
}

// PathAlong is PathOf for hops that have been read.
func PathAlong(hops []Hop, score float64) Path {
	p := Path{Score: score, ScoreText: figure.Score(score), Hops: hops}
	p.describe(nil)
	return p
}

// RowsText is the rows of the whole join as they are shown.
func (p *Path) RowsText() string {
	switch {
	case p.Rows == nil:
		return ""
	case p.RowsExact:
		return figure.Rows(*p.Rows)
	}
	return "about " + figure.RoughRows(*p.Rows)
}

// Visited lists the path's tables, some of them twice.
func (p *Path) Visited() []catalog.TableID {
	tables := slices.Clone(p.Tables)
	for _, hop := range p.Hops {
		tables = append(tables, hop.From.TableID, hop.To.TableID)
	}
	return tables
}

// OfTable lists the keys that join a table, as hops that leave it. A join within the table is listed once, towards its key.
// What the table refers to comes first, so that a limit does not lose it among a hub's children. Guesses come last.
func OfTable(ctx context.Context, r *snapshot.Reader, table uint32, guesses bool) ([]Hop, error) {
	relation := snapshot.Relation(nil, lshshard.PKFK)
	if guesses {
		relation[lshshard.PKFK].Min = 0
	}
	var parents, children, guessed []lshshard.Edge
	err := r.Expand(ctx, r.Columns(table), relation, func(edge lshshard.Edge) error {
		switch {
		case reversed(edge) && r.Catalog.TableOf(edge.To) == table:
		case basisOf(edge.Link) == Guess:
			guessed = append(guessed, edge)
		case reversed(edge):
			children = append(children, edge)
		default:
			parents = append(parents, edge)
		}
		return nil
	})
	for _, edges := range [][]lshshard.Edge{parents, children, guessed} {
		slices.SortFunc(edges, StrongestFirst)
	}
	return HopsOf(r.Snapshot, slices.Concat(parents, children, guessed)), err
}

// StrongestFirst orders edges by weight.
func StrongestFirst(a, b lshshard.Edge) int {
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), CompareEdges(a, b))
}

// Touching visits the believed keys of many tables, in no order, as hops that leave them.
func Touching(ctx context.Context, r *snapshot.Reader, tables []uint32, visit func(Hop)) error {
	return r.Expand(ctx, r.Columns(tables...), snapshot.Relation(nil, lshshard.PKFK), func(edge lshshard.Edge) error {
		visit(HopOf(r.Snapshot, edge))
		return nil
	})
}
