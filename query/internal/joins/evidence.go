package joins

import (
	"strconv"
	"strings"

	"aurum/lshshard"
	"aurum/profile/names"
	"aurum/query/internal/figure"
)

// nearlyCertain is the weight from which what counts against a key is not worth saying.
const nearlyCertain = lshshard.FullWeight / 10 * 9

// Evidence says in words why the edge exists. "It" is the column that the hop leaves.
func (h *Hop) Evidence() string {
	percent := figure.Percent(h.Weight)
	switch h.Kind {
	case lshshard.Jaccard:
		if content := h.catalog.Column(h.edge.From).Content; content != 0 && content == h.catalog.Column(h.edge.To).Content {
			return "they hold the same values"
		}
		return "about " + percent + " of all their values are in both"
	case lshshard.Cosine:
		return "their words are " + percent + " alike"
	case lshshard.Range:
		return "their ranges are " + percent + " alike"
	case lshshard.Name:
		if h.Weight == 1 {
			return "the names agree"
		}
		return "the names are " + percent + " alike"
	default:
		return strings.Join(h.joinEvidence(), "; ")
	}
}

func (h *Hop) joinEvidence() (parts []string) {
	measured := h.MatchRate > 0
	if h.Declared {
		parts = append(parts, "the source declares the key")
	}
	if h.Confirmed {
		parts = append(parts, "a curator confirmed the join")
	}
	if h.Used == 1 {
		parts = append(parts, "a known query makes the join")
	} else if h.Used > 1 {
		parts = append(parts, strconv.Itoa(h.Used)+" known queries make the join")
	}
	for _, table := range h.Via {
		parts = append(parts, "it follows from the keys of "+names.TableStem(table.Table))
	}
	if h.Condition != nil {
		parts = append(parts, "where "+h.Condition.String())
	}
	if spelling := h.Spelling(); spelling != "" {
		parts = append(parts, "with "+spelling)
	}
	switch {
	case measured && h.Reversed:
		parts = append(parts, "it holds "+figure.Percent(h.MatchRate)+" of the values of "+h.farEnd())
	case measured:
		parts = append(parts, figure.Percent(h.MatchRate)+" of its values are in "+h.farEnd())
	case h.Confirmed:
		return parts // the names were not compared either
	}
	switch h.edge.Grounds.Names() {
	case lshshard.NamesAgree:
		parts = append(parts, "the names agree")
	case lshshard.NamesAlike:
		parts = append(parts, "the names are alike")
	default:
		parts = append(parts, "the names differ")
	}
	if measured && h.edge.Flags&lshshard.KeyUnique == 0 {
		parts = append(parts, "the key has repeats")
	}
	if doubt := h.edge.Grounds.Doubt(); doubt != lshshard.NoDoubt && h.edge.Weight < nearlyCertain {
		parts = append(parts, "but "+doubt.String())
	}
	return parts
}

// farEnd names the columns at which the hop arrives, as in customers.id.
func (h *Hop) farEnd() string {
	name := names.TableStem(h.To.Table) + "." + h.To.Column
	for _, pair := range h.Also {
		name += " + " + pair.To.Column
	}
	return name
}
