package api

import (
	"aurum/agent/wire"
	"aurum/query"
)

func detailOf(found query.Detail) wire.Detail {
	detail := wire.Detail{Estimated: found.Estimated, Summary: found.Summary, Matched: found.Matched, Adds: found.Adds}
	for _, pair := range found.Aligned {
		detail.Aligned = append(detail.Aligned, wire.Pair{From: columnOf(pair.From), To: columnOf(pair.To), Weight: pair.Weight})
	}
	return detail
}

func explanationOf(found query.Explanation) (explanation wire.Explanation) {
	if why := found.Why; why != nil {
		explanation.Why = &wire.Why{Inputs: append([]string{}, why.Inputs...), Truncated: why.Truncated}
		for _, evidence := range why.Evidence {
			explanation.Why.Evidence = append(explanation.Why.Evidence, wire.Evidence{Edge: edgeOf(evidence.Edge), Text: evidence.Text})
		}
	}
	for _, step := range found.How {
		named := wire.Step{Primitive: step.Primitive, Term: step.Term}
		if step.Gave.Column != "" {
			named.Column = new(columnOf(step.Gave))
		} else if step.Gave.Table != "" {
			named.Table = new(wire.Table(step.Gave.TableID))
		}
		explanation.How = append(explanation.How, named)
	}
	return explanation
}
