package render

import "aurum/agent/wire"

// joinEnds names the two ends of an edge. Those of a composite key read table:a + b.
func joinEnds(edge wire.Edge, names Names) (from, to string) {
	from, to = names.Column(edge.From), names.Column(edge.To)
	for _, pair := range edge.Also {
		from, to = from+" + "+pair.From.Column, to+" + "+pair.To.Column
	}
	return from, to
}
