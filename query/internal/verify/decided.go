package verify

import (
	"maps"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/form"
	"aurum/query/internal/overlay"
	"aurum/query/internal/snapshot"
)

// decidedJoins holds the active decisions on joins of single columns.
type decidedJoins map[composite.Pair]overlay.Decision

func decidedIn(s *snapshot.Snapshot) decidedJoins {
	decided := decidedJoins{}
	for _, decision := range overlay.Decisions(s) {
		if len(decision.Pairs) == 1 {
			decided[decision.Pairs[0]] = decision
		}
	}
	return decided
}

func (d decidedJoins) confirms(edge lshshard.Edge) bool {
	decision, decided := d[composite.Pair{Child: edge.From, Key: edge.To}]
	return edge.Kind == lshshard.PKFK && edge.Flags&lshshard.Composite == 0 && decided && !decision.Unlink
}

// removes reports whether a decision takes an edge out of the graph.
func (d decidedJoins) removes(edge lshshard.Edge) bool {
	back, decidedBack := d[composite.Pair{Child: edge.To, Key: edge.From}]
	unlinked, linkedBack := d[composite.Pair{Child: edge.From, Key: edge.To}].Unlink || back.Unlink, decidedBack && !back.Unlink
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
	for pair, decision := range left {
		if !decision.Unlink && ((pair.Child >= first && pair.Child < end) || (pair.Key >= first && pair.Key < end)) {
			missing = append(missing, lshshard.Edge{From: pair.Child, Link: lshshard.Link{To: pair.Key, Kind: lshshard.PKFK}})
		}
	}
	return missing
}

// formsOf returns the forms under which a key of single columns holds: a curator's, or else those that were found.
func (v *verifier) formsOf(edge lshshard.Edge) form.Pair {
	pair := composite.Pair{Child: edge.From, Key: edge.To}
	switch found := v.Further[pair]; {
	case edge.Kind != lshshard.PKFK:
	case v.decided.confirms(edge) && v.decided[pair].Forms != nil:
		return v.decided[pair].Forms[0]
	case len(found.Pairs) == 0 && edge.Flags&lshshard.Declared == 0:
		return found.FormsAt(0)
	}
	return form.Pair{}
}
