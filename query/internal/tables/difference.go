package tables

import (
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/figure"
)

const (
	// minAgreement is the share of two tables' information that must agree for one to be a near copy.
	minAgreement = 0.6
	// minRowRatio is the least size of the smaller table, against the larger. It is also where jaccard edges end.
	minRowRatio = 0.5
	// nearCopy is the highest score of a table that differs in anything.
	nearCopy = 0.99
)

// information is, in bits, about how much a column says of a row.
func information(column *catalog.Column) float64 {
	switch {
	case column.Distinct == 0:
		return 0
	case distinctive(column):
		return math.Log2(float64(column.Distinct))
	default:
		return 1
	}
}

// likeness scores how nearly one table copies another, or is zero. The distinctive columns that agree must have values
// enough between them to tell the rows apart: a few shared categories do not make two tables the same.
func (g *Comparer) likeness(first, second uint32, p pairing) float64 {
	a, b := g.Catalog.Tables[first].Rows, g.Catalog.Tables[second].Rows
	ratio := float64(min(a, b)) / float64(max(a, b, 1))
	var all, agreed, evidence float64
	for _, column := range g.Columns(first, second) {
		all += information(g.Catalog.Column(column))
	}
	for _, pair := range p.pairs {
		from, to := g.Catalog.Column(pair.From), g.Catalog.Column(pair.To)
		agreed += pair.Weight * (information(from) + information(to))
		if pair.Weight > 0 && distinctive(from) && distinctive(to) {
			evidence += min(information(from), information(to))
		}
	}
	if ratio < minRowRatio || evidence == 0 || evidence < math.Log2(float64(min(a, b)))-1 || agreed < minAgreement*all {
		return 0
	}
	return min(1, agreed/all) * (1 + ratio) / 2
}

// copyFinding says how a table differs from the one that it copies.
func (g *Comparer) copyFinding(original, copied uint32) drs.Finding {
	p := g.pair(original, copied)
	finding := drs.Finding{ID: copied, From: original, Weight: 1, Detail: drs.Detail{Aligned: p.pairs, Adds: g.unpaired(copied, p)}}
	var changed, unseen []string
	renamed := 0
	for _, pair := range p.pairs {
		from, to := g.Catalog.Column(pair.From), g.Catalog.Column(pair.To)
		if from.Name != to.Name {
			renamed++
		}
		if from.Withheld || to.Withheld {
			unseen = append(unseen, to.Name)
		} else if from.Content != to.Content || from.Nulls != to.Nulls && from.Values+from.Nulls == to.Values+to.Nulls {
			changed = append(changed, to.Name)
		}
	}
	var differences []string
	differ := func(holds bool, how string) {
		if holds {
			differences = append(differences, how)
		}
	}
	more, lacked := g.Catalog.Tables[copied].Rows-g.Catalog.Tables[original].Rows, g.names(g.unpaired(original, p))
	differ(more > 0, figure.Plural(more, "row")+" more")
	differ(more < 0, figure.Plural(-more, "row")+" fewer")
	differ(len(finding.Detail.Adds) > 0, "adds "+figure.Plural(len(finding.Detail.Adds), "column"))
	differ(len(lacked) > 0, "lacks "+figure.List(lacked))
	differ(renamed > 0, "renames "+figure.Plural(renamed, "column"))
	differ(len(changed) > 0, "other values in "+figure.List(changed))
	kind := "copy of "
	if len(differences) > 0 {
		kind, finding.Weight = "near copy of ", min(nearCopy, g.likeness(original, copied, p))
	}
	finding.Detail.Summary = kind + g.Catalog.Tables[original].ID.String()
	differ(len(unseen) > 0, "not compared: "+figure.List(unseen))
	if len(differences) > 0 {
		finding.Detail.Summary += ": " + strings.Join(differences, "; ")
	}
	return finding
}

func (g *Comparer) unpaired(table uint32, p pairing) []uint32 {
	return slices.DeleteFunc(g.Columns(table), func(column uint32) bool { return p.paired[column] })
}

func (g *Comparer) names(columns []uint32) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = g.Catalog.Column(column).Name
	}
	return names
}
