package render

import (
	"cmp"
	"strings"

	"aurum/agent/wire"
)

// Names are an answer's short names of tables, by their full names.
type Names map[string]string

// Table returns a table's short name, or its full one if it is not in the catalog.
func (n Names) Table(table wire.Table) string { return cmp.Or(n[table.FullName()], table.FullName()) }

// Column returns table.column.
func (n Names) Column(column wire.Column) string {
	return n.Table(column.Owner()) + "." + column.Column
}

// joinEnds names the two ends of an edge. Those of a composite key read table:a + b.
func joinEnds(edge wire.Edge, names Names) (from, to string) {
	from, to = names.Column(edge.From), names.Column(edge.To)
	for _, pair := range edge.Also {
		from, to = from+" + "+pair.From.Column, to+" + "+pair.To.Column
	}
	return from, to + label(edge.Condition != "", " where "+edge.Condition) + label(edge.Spelling != "", ", with "+edge.Spelling)
}

// furtherPairs writes the rest of a composite key in one cell: a = b; c = d. For a polymorphic key it is the condition,
// and for a reduced one what its forms do.
func furtherPairs(edge wire.Edge) string {
	if edge.Spelling != "" {
		return edge.Spelling
	}
	pairs := make([]string, len(edge.Also))
	for i, pair := range edge.Also {
		pairs[i] = pair.From.Column + " = " + pair.To.Column
	}
	return strings.Join(pairs, "; ") + edge.Condition
}
