package related

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/query/gindex"
	"aurum/query/internal/drs"
)

// mereOverlap discounts a join that only shared values speak for, against one that is believed to be a key's.
const mereOverlap = 0.5

// SchemaComplements returns the k tables that best add columns to a table's rows, without multiplying them.
func SchemaComplements(ctx context.Context, g *Graph, table uint32, k int) ([]drs.Finding, error) {
	joins := map[uint32][]lshshard.Edge{}
	err := g.joins(ctx, []uint32{table}, gindex.KindsOf(lshshard.PKFK, lshshard.Overlap), func(edge lshshard.Edge) {
		if edge.Flags&lshshard.Reversed == 0 || edge.Flags&lshshard.ChildUnique != 0 {
			other := g.Catalog.TableOf(edge.To)
			joins[other] = append(joins[other], edge)
		}
	})
	if err == nil && len(joins) > 0 {
		err = g.loadAlike(ctx, []uint32{table})
	}
	if err != nil {
		return nil, err
	}
	var findings []drs.Finding
	for _, other := range slices.Sorted(maps.Keys(joins)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if finding := g.complement(table, other, joins[other]); len(finding.Detail.Adds) > 0 && finding.Weight > 0 {
			findings = append(findings, finding)
		}
	}
	return Best(findings, k), nil
}

// Best keeps the k findings of the greatest weight.
func Best(findings []drs.Finding, k int) []drs.Finding {
	slices.SortFunc(findings, func(a, b drs.Finding) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.ID, b.ID)) })
	return findings[:min(k, len(findings))]
}

// reach is the share of the values at an edge's start that its end holds.
func reach(edge lshshard.Edge) float64 {
	if edge.Flags&lshshard.Reversed != 0 {
		return float64(edge.Covered) / 100
	}
	return edge.Contained.Float()
}

func joinWorth(edge lshshard.Edge) float64 {
	switch {
	case edge.Kind == lshshard.Overlap:
		return mereOverlap * reach(edge)
	case edge.Flags&(lshshard.Declared|lshshard.Confirmed) != 0 && edge.Contained == 0: // its values were not compared
		return edge.Weight.Float()
	default:
		return edge.Weight.Float() * reach(edge)
	}
}

func (g *Graph) complement(table, other uint32, joins []lshshard.Edge) drs.Finding {
	best := slices.MaxFunc(joins, func(a, b lshshard.Edge) int { return cmp.Compare(joinWorth(a), joinWorth(b)) })
	var detail drs.Detail
	var keys []string
	had := map[uint32]bool{}
	for _, edge := range joins {
		if edge == best || edge.Kind == best.Kind && edge.Flags&best.Flags&lshshard.Composite != 0 {
			detail.Aligned = append(detail.Aligned, drs.Pair{From: edge.From, To: edge.To, Weight: edge.Weight.Float()})
			keys, had[edge.To] = append(keys, g.Catalog.Column(edge.From).Name+" = "+g.Catalog.Column(edge.To).Name), true
		}
	}
	for _, pair := range g.pair(table, other).pairs {
		from, to := g.Catalog.Column(pair.From), g.Catalog.Column(pair.To)
		had[pair.To] = had[pair.To] || pair.Weight > 0 && (telling(to) || sameName(from, to))
	}
	detail.Adds = slices.DeleteFunc(g.columnsOf(other), func(column uint32) bool {
		signature := g.Catalog.Column(column)
		return had[column] || !signature.Withheld && signature.Distinct == 0
	})
	added := float64(len(detail.Adds))
	if added > 0 {
		detail.Summary = fmt.Sprintf("%s; %s", listed("joins on ", keys)[0], counted("adds ", len(detail.Adds))[0])
	}
	// Each further column counts for less, so that a sure join outranks a wide table.
	return drs.Finding{ID: other, From: table, Weight: joinWorth(best) * (added + 1) / (added + 2), Detail: detail}
}
