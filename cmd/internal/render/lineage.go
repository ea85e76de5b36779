package render

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// Lineage draws a tree for each direction that has steps.
func Lineage(to io.Writer, lineage *wire.Lineage) error {
	names := Names(lineage.ShortNames)
	var text strings.Builder
	var indents []string
	for i, step := range lineage.Results {
		if i == 0 || step.Direction != lineage.Results[i-1].Direction {
			verb := " comes from\n"
			if step.Direction == wire.Downstream {
				verb = " goes into\n"
			}
			text.WriteString(label(i > 0, "\n") + Escape(names.place(lineage.Of)) + verb)
		}
		branch, indent := "└─ ", "   "
		if hasLaterSibling(step, lineage.Results[i+1:]) {
			branch, indent = "├─ ", "│  "
		}
		indents = indents[:max(0, min(step.Depth-1, len(indents)))]
		remarks := joinParts(label(step.Role == "rows", "chooses rows"), label(step.Role == "unknown", "columns not traced"),
			label(step.Kind != "aurum view", step.Kind), label(step.Repeated, "see above"), label(step.Dormant, "not in the catalog"))
		text.WriteString(strings.Join(indents, "") + branch + Escape(names.place(step.Place)) + label(remarks != "", " ("+remarks+")") + "\n")
		indents = append(indents, indent)
	}
	if len(lineage.Results) == 0 {
		text.WriteString("No lineage is known. " + coverageLines(lineage.LookedAt, names))
	} else if lineage.LookedAt.Untraced != nil {
		text.WriteString("\n" + coverageLines(lineage.LookedAt, names))
	}
	_, err := io.WriteString(to, text.String())
	return err
}

func hasLaterSibling(step wire.LineageStep, later []wire.LineageStep) bool {
	at := slices.IndexFunc(later, func(other wire.LineageStep) bool { return other.Depth <= step.Depth })
	return at >= 0 && later[at].Depth == step.Depth && later[at].Direction == step.Direction
}

// LineageCSV lists the steps with full names.
func LineageCSV(to io.Writer, lineage *wire.Lineage) error {
	return csvOf(to, lineage.Results, func(s wire.LineageStep) []string {
		return slices.Concat([]string{s.Direction, strconv.Itoa(s.Depth), s.Role}, columnCells(wire.Column(s.Place)), columnCells(wire.Column(s.Via)))
	}, "direction", "depth", "role", "site", "source", "table", "column", "via_site", "via_source", "via_table", "via_column")
}

// columnNoteLines gives a column's own note, and then each inherited one below its origin.
func columnNoteLines(column wire.ColumnProfile) []string {
	lines := noteLines(column.Note)
	for _, note := range column.Inherited {
		lines = append(lines, "inherited from "+Names{}.place(wire.Place(note.From)))
		for _, line := range noteLines(&note.Note) {
			lines = append(lines, gutter+line)
		}
	}
	return lines
}

func inheritedFrom(note wire.PlacedNote, names Names) string {
	if note.InheritedFrom == nil {
		return ""
	}
	return names.place(*note.InheritedFrom)
}
