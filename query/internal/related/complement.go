// Package related finds the columns and tables that add to others: by shared values, by a key, or as a tree of joins.
package related

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/query/internal/drs"
	"aurum/query/internal/figure"
	"aurum/query/internal/joins"
	"aurum/query/internal/snapshot"
	"aurum/query/internal/tables"
)

// mereOverlap is the worth of a join on shared values alone, where that of a foreign key is 1.
const mereOverlap = 0.5

// SchemaComplements returns the k tables that best add columns to a table's rows, without multiplying them.
func SchemaComplements(ctx context.Context, r *snapshot.Reader, table uint32, k int) ([]drs.Finding, error) {
	edges := map[uint32][]lshshard.Edge{}
	err := r.Expand(ctx, r.Columns(table), snapshot.Relation(nil, lshshard.PKFK, lshshard.Overlap), func(edge lshshard.Edge) error {
		if other := r.Catalog.TableOf(edge.To); other != table && (edge.Flags&lshshard.Reversed == 0 || edge.Flags&lshshard.ChildUnique != 0) {
			edges[other] = append(edges[other], edge)
		}
		return nil
	})
	if err != nil || len(edges) == 0 {
		return nil, err
	}
	g, err := tables.NewComparer(ctx, r, table)
	if err != nil {
		return nil, err
	}
	var findings []drs.Finding
	for _, other := range slices.Sorted(maps.Keys(edges)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if finding := complement(g, table, other, edges[other]); len(finding.Detail.Adds) > 0 && finding.Weight > 0 {
			findings = append(findings, finding)
		}
	}
	return drs.Strongest(findings, k), nil
}

func joinWorth(edge lshshard.Edge) float64 {
	switch {
	case edge.Kind == lshshard.Overlap:
		return mereOverlap * joins.Reach(edge)
	case edge.Flags&(lshshard.Declared|lshshard.Confirmed) != 0 && edge.Contained == 0: // its values were not compared
		return edge.Weight.Float()
	default:
		return edge.Weight.Float() * joins.Reach(edge)
	}
}

func complement(g *tables.Comparer, table, other uint32, edges []lshshard.Edge) drs.Finding {
	best := slices.MaxFunc(edges, func(a, b lshshard.Edge) int { return cmp.Compare(joinWorth(a), joinWorth(b)) })
	var detail drs.Detail
	var keys []string
	had := g.Repeated(table, other)
	for _, edge := range edges {
		if edge == best || edge.Kind == best.Kind && edge.Flags&best.Flags&lshshard.Composite != 0 {
			detail.Aligned = append(detail.Aligned, drs.Pair{From: edge.From, To: edge.To, Weight: edge.Weight.Float()})
			keys, had[edge.To] = append(keys, g.Catalog.Column(edge.From).Name+" = "+g.Catalog.Column(edge.To).Name), true
		}
	}
	detail.Adds = slices.DeleteFunc(g.Columns(other), func(column uint32) bool {
		signature := g.Catalog.Column(column)
		return had[column] || !signature.Withheld && signature.Distinct == 0
	})
	added := float64(len(detail.Adds))
	detail.Summary = "joins on " + figure.List(keys) + "; adds " + figure.Plural(len(detail.Adds), "column")
	// Each further column counts for less, so that a sure join outranks a wide table.
	return drs.Finding{ID: other, From: table, Weight: joinWorth(best) * (added + 1) / (added + 2), Detail: detail}
}
