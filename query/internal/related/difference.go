package related

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
)

const (
	// minAgreement is the share of two tables' information that must agree for one to be a near copy.
	minAgreement = 0.6
	// minRowRatio is the least size of the smaller table, against the larger. It is also where jaccard edges end.
	minRowRatio = 0.5
	// nearCopy is the highest score of a table that differs in anything.
	nearCopy = 0.99
	// namesShown is how many names a summary lists before it counts the rest.
	namesShown = 5
)

// information is, in bits, about how much a column says of a row.
func information(column *catalog.Column) float64 {
	switch {
	case column.Distinct == 0:
		return 0
	case telling(column):
		return math.Log2(float64(column.Distinct))
	default:
		return 1
	}
}

// likeness scores how nearly one table copies another, or is zero. The telling columns that agree must have values
// enough between them to tell the rows apart: a few shared categories do not make two tables the same.
func (g *Graph) likeness(first, second uint32, p pairing) float64 {
	a, b := g.Catalog.Tables[first].Rows, g.Catalog.Tables[second].Rows
	ratio := float64(min(a, b)) / float64(max(a, b, 1))
	var all, agreed, evidence float64
	for _, column := range g.columnsOf(first, second) {
		all += information(g.Catalog.Column(column))
	}
	for _, pair := range p.pairs {
		from, to := g.Catalog.Column(pair.From), g.Catalog.Column(pair.To)
		agreed += pair.Weight * (information(from) + information(to))
		if pair.Weight > 0 && telling(from) && telling(to) {
			evidence += min(information(from), information(to))
		}
	}
	if ratio < minRowRatio || evidence == 0 || evidence < math.Log2(float64(min(a, b)))-1 || agreed < minAgreement*all {
		return 0
	}
	return min(1, agreed/all) * (1 + ratio) / 2
}

// copyFinding says how a table differs from the one that it copies.
func (g *Graph) copyFinding(original, copied uint32) drs.Finding {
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
	differences := slices.Concat(
		rowDifference(g.Catalog.Tables[copied].Rows-g.Catalog.Tables[original].Rows),
		counted("adds ", len(finding.Detail.Adds)), listed("lacks ", g.names(g.unpaired(original, p))),
		counted("renames ", renamed), listed("other values in ", changed))
	kind := "copy of "
	if len(differences) > 0 {
		kind, finding.Weight = "near copy of ", min(nearCopy, g.likeness(original, copied, p))
	}
	finding.Detail.Summary = kind + g.Catalog.Tables[original].ID.String()
	if notes := append(differences, listed("not compared: ", unseen)...); len(notes) > 0 {
		finding.Detail.Summary += ": " + strings.Join(notes, "; ")
	}
	return finding
}

func (g *Graph) unpaired(table uint32, p pairing) []uint32 {
	return slices.DeleteFunc(g.columnsOf(table), func(column uint32) bool { return p.paired[column] })
}

func (g *Graph) names(columns []uint32) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = g.Catalog.Column(column).Name
	}
	return names
}

func rowDifference(more int64) []string {
	direction := "more"
	if more < 0 {
		direction, more = "fewer", -more
	}
	switch more {
	case 0:
		return nil
	case 1:
		return []string{"1 row " + direction}
	default:
		return []string{fmt.Sprintf("%d rows %s", more, direction)}
	}
}

// counted returns one phrase, or none without columns. It is for columns that the rest of a detail names.
func counted(lead string, columns int) []string {
	switch columns {
	case 0:
		return nil
	case 1:
		return []string{lead + "1 column"}
	default:
		return []string{fmt.Sprintf("%s%d columns", lead, columns)}
	}
}

// listed returns one phrase, or none without names.
func listed(lead string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	phrase := lead + strings.Join(names[:min(len(names), namesShown)], ", ")
	if len(names) > namesShown {
		phrase += fmt.Sprintf(" and %d more", len(names)-namesShown)
	}
	return []string{phrase}
}
