package render

import (
	"fmt"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// maxListed is how many of a result's aligned or added columns a terminal shows.
const maxListed = 12

func listOf[Item any](items []Item, separator string, text func(Item) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}

func firstOf[Item any](items []Item, text func(Item) string) string {
	more := len(items) - maxListed
	return listOf(items[:min(len(items), maxListed)], ", ", text) + label(more > 0, fmt.Sprintf(" and %d more", more))
}

// note is the part of a detail that fits in a result's row.
func note(detail wire.Detail) string {
	matched := label(len(detail.Matched) > 0, "matched "+strings.Join(detail.Matched, ", "))
	return detail.Summary + label(detail.Summary != "" && matched != "", "; ") + matched
}

func detailLines(detail wire.Detail) (lines []string) {
	if len(detail.Aligned) > 0 {
		lines = append(lines, "aligned: "+firstOf(detail.Aligned, func(pair wire.Pair) string {
			return pair.From.Column + label(pair.From.Column != pair.To.Column, " → "+pair.To.Column)
		}))
	}
	if len(detail.Adds) > 0 {
		lines = append(lines, "adds: "+firstOf(detail.Adds, func(name string) string { return name }))
	}
	return lines
}

func pathLines(path wire.Path, names Names) (lines []string) {
	if len(path.Gives) > 0 {
		lines = append(lines, "gives: "+listOf(path.Gives, ", ", func(given wire.Given) string {
			return strconv.Quote(given.Term) + " in " + names.Column(given.Column)
		}))
	}
	if path.Doubt != "" {
		lines = append(lines, "? "+path.Doubt)
	}
	for i, hop := range path.Hops {
		if len(hop.Via) > 0 {
			lines = append(lines, fmt.Sprintf("hop %d follows from the keys of %s", i+1, listOf(hop.Via, " and ", names.Table)))
		}
		if hop.Spelling != "" {
			lines = append(lines, fmt.Sprintf("hop %d is spelled two ways: %s", i+1, hop.Spelling))
		}
		if hop.Note != nil {
			lines = append(lines, fmt.Sprintf("note on hop %d: %s", i+1, briefNote(hop.Note)))
		}
	}
	for _, warning := range path.Warnings {
		lines = append(lines, fmt.Sprintf("! hop %d %s: %s", warning.Hop, warning.Title(), warning.Message))
	}
	return lines
}

func explanationLines(explanation wire.Explanation, names Names) (lines []string) {
	if why := explanation.Why; why != nil {
		lines = append(lines, "why: from "+strings.Join(why.ShortInputs, ", "))
		for _, evidence := range why.Evidence {
			evidence.Spelling = "" // its text says so
			from, to := joinEnds(evidence.Edge, names)
			lines = append(lines, "  "+from+" → "+to+": "+evidence.Text)
		}
		if why.Truncated {
			lines = append(lines, "  and more")
		}
	}
	if len(explanation.How) > 0 {
		last := ""
		lines = append(lines, "how: "+listOf(explanation.How, " → ", func(step wire.Step) string {
			text, gave := step.Primitive+label(step.Term != "", "("+strconv.Quote(step.Term)+")"), ""
			if step.Column != nil {
				gave = names.Column(*step.Column)
			} else if step.Table != nil {
				gave = names.Table(*step.Table)
			}
			text += label(gave != "" && gave != last, " ["+gave+"]")
			last = gave
			return text
		}))
	}
	return lines
}
