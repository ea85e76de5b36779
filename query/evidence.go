package query

import (
	"fmt"
	"strings"

	"aurum/lshshard"
	"aurum/profile/names"
)

// The likeness of two names, in percent, from which they are said to agree, and to be alike.
const (
	namesAgree = 90
	namesAlike = 50
)

func (e *Engine) evidenceFor(edges []lshshard.Edge) (evidence []Evidence) {
	for _, edge := range edges {
		evidence = append(evidence, Evidence{e.nameEdge(edge), e.grounds(edge)})
	}
	return evidence
}

// Grounds puts in words an edge that this engine gave.
func (e *Engine) Grounds(edge Edge) string {
	from, _ := e.Catalog().FindColumn(edge.From)
	return e.grounds(lshshard.Edge{From: from, Link: edge.Link})
}

// grounds puts an edge in words, in which "it" is the column that the edge leaves.
func (e *Engine) grounds(edge lshshard.Edge) string {
	percent, whole := wholePercent(edge.Weight), edge.Weight == lshshard.FullWeight
	switch edge.Kind {
	case lshshard.Jaccard:
		if content := e.Catalog().Column(edge.From).Content; content != 0 && content == e.Catalog().Column(edge.To).Content {
			return "they hold the same values"
		}
		return fmt.Sprintf("about %d%% of all their values are in both", percent)
	case lshshard.Cosine:
		return fmt.Sprintf("their words are %d%% alike", percent)
	case lshshard.Range:
		return fmt.Sprintf("their ranges are %d%% alike", percent)
	case lshshard.Name:
		if whole {
			return "the names agree"
		}
		return fmt.Sprintf("the names are %d%% alike", percent)
	default:
		return e.joinGrounds(edge)
	}
}

func (e *Engine) joinGrounds(edge lshshard.Edge) string {
	var parts []string
	if edge.Flags&lshshard.Declared != 0 {
		parts = append(parts, "the source declares the key")
	}
	if edge.Flags&lshshard.Confirmed != 0 {
		parts = append(parts, "a curator confirmed the join")
		if edge.Contained == 0 { // nothing else was measured
			return strings.Join(parts, "; ")
		}
	}
	switch {
	case edge.Contained == 0: // not measured
	case edge.Flags&lshshard.Reversed != 0:
		parts = append(parts, fmt.Sprintf("it holds %d%% of the values of %s", wholePercent(edge.Contained), e.farEnd(edge)))
	default:
		parts = append(parts, fmt.Sprintf("%d%% of its values are in %s", wholePercent(edge.Contained), e.farEnd(edge)))
	}
	switch {
	case edge.NameLikeness >= namesAgree:
		parts = append(parts, "the names agree")
	case edge.NameLikeness >= namesAlike:
		parts = append(parts, "the names are alike")
	default:
		parts = append(parts, "the names differ")
	}
	if edge.Flags&lshshard.KeyUnique == 0 && edge.Contained > 0 {
		parts = append(parts, "the key has repeats")
	}
	return strings.Join(parts, "; ")
}

// farEnd names the columns at which an edge arrives, as in customers.id.
func (e *Engine) farEnd(edge lshshard.Edge) string {
	id := e.Catalog().ColumnID(edge.To)
	name := names.TableStem(id.Table) + "." + id.Column
	for _, pair := range e.furtherPairs(edge) {
		name += " + " + pair.To.Column
	}
	return name
}

// wholePercent rounds down, so that 100 means all.
func wholePercent(w lshshard.Weight) int { return int(w) * 100 / int(lshshard.FullWeight) }
