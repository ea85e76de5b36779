package query

import (
	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/catalog"
)

// ColumnPair is two columns that a join sets equal.
type ColumnPair struct{ From, To catalog.ColumnID }

// furtherPairs returns the rest of a composite key's pairs, in the edge's direction.
func (e *Engine) furtherPairs(edge lshshard.Edge) (pairs []ColumnPair) {
	if edge.Flags&lshshard.Composite == 0 {
		return nil
	}
	reversed := edge.Flags&lshshard.Reversed != 0
	if reversed {
		edge = edge.Reverse()
	}
	for _, p := range e.snapshot.Further[composite.Pair{Child: edge.From, Key: edge.To}] {
		if reversed {
			p.Child, p.Key = p.Key, p.Child
		}
		pairs = append(pairs, ColumnPair{e.Catalog().ColumnID(p.Child), e.Catalog().ColumnID(p.Key)})
	}
	return pairs
}
