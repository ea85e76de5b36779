package verify

import (
	"maps"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/query/internal/overlay"
	"aurum/query/internal/snapshot"
)

// decidedJoins holds the active decisions on joins of single columns: true for a link, false for an unlink.
type decidedJoins map[composite.Pair]bool

func decidedIn(s *snapshot.Snapshot) decidedJoins {
	decided := decidedJoins{}
	for _, decision := range overlay.Decisions(s) {
		if len(decision.Pairs) == 1 {
			decided[decision.Pairs[0]] = !decision.Unlink
		}
	}
	return decided
}

func (d decidedJoins) confirms(edge lshshard.Edge) bool {
	return edge.Kind == lshshard.PKFK && edge.Flags&lshshard.Composite == 0 && d[composite.Pair{Child: edge.From, Key: edge.To}]
}

// removes reports whether a decision takes an edge out of the graph.
func (d decidedJoins) removes(edge lshshard.Edge) bool {
	linked, decided := d[composite.Pair{Child: edge.From, Key: edge.To}]
	linkedBack, decidedBack := d[composite.Pair{Child: edge.To, Key: edge.From}]
	unlinked := (decided && !linked) || (decidedBack && !linkedBack)
	return (edge.Kind != lshshard.Jaccard && unlinked) || (edge.Kind == lshshard.PKFK && edge.Flags&lshshard.Composite == 0 && linkedBack)
}

// missingFrom lists, in no order, the links that touch a range of columns and are not among its edges.
func (d decidedJoins) missingFrom(edges []lshshard.Edge, first, end lshshard.Node) (missing []lshshard.Edge) {
	left := maps.Clone(d)
	for _, edge := range edges {
		if d.confirms(edge) {
			delete(left, composite.Pair{Child: edge.From, Key: edge.To})
		}
	}
	for pair, linked := range left {
		if linked && ((pair.Child >= first && pair.Child < end) || (pair.Key >= first && pair.Key < end)) {
			missing = append(missing, lshshard.Edge{From: pair.Child, Link: lshshard.Link{To: pair.Key, Kind: lshshard.PKFK}})
		}
	}
	return missing
}
