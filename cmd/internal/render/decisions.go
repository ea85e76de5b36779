package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"aurum/agent/wire"
)

// Decisions lists proposals and decisions.
func Decisions(to io.Writer, decisions *wire.Decisions) error {
	cells := func(d wire.Decision) []string {
		from, key := joinEnds(joinOfDecision(d), decisions.ShortNames)
		if names := Names(decisions.ShortNames); d.Note != nil {
			from, key = names.place(wire.Place(d.From)), label(d.To != wire.Column{}, names.place(wire.Place(d.To)))
		}
		state := d.State + label(len(d.Awaits) > 0, " to "+strings.Join(d.Awaits, " and ")) + label(d.Dormant, " (dormant)")
		return []string{d.ID, d.Action, from, key, state, d.Author + "@" + d.Site, d.Time.Format(time.RFC3339), reviewsOf(d), d.Reason}
	}
	err := tableOf(to, decisions.Results, cells,
		Left("ID"), Left("ACTION"), Left("FROM"), Left("TO"), Left("STATE"), Left("BY"), Left("TIME"), Left("REVIEWS"), Left("REASON"))
	for _, d := range decisions.Results {
		if err == nil && d.Note != nil && d.Note.Proposed != nil {
			_, err = fmt.Fprintln(to, "\n"+Escape(d.ID)+"\n"+gutter+listOf(sidesOf(d.Note), "\n"+gutter, Escape))
		}
	}
	return err
}

func sidesOf(note *wire.ProposedNote) []string {
	return slices.Concat(sideOf("present", note.Present), sideOf("proposed", note.Proposed))
}

// sideOf labels what a note says, without its author.
func sideOf(side string, note *wire.Note) []string {
	lines := noteLines(note)
	if len(lines) <= 1 {
		return []string{side + ": no note"}
	}
	for i := range lines {
		lines[i] = side + " " + lines[i]
	}
	return lines[:len(lines)-1]
}

// reasonOf gives a proposed note's two sides in place of a reason, which it has none of.
func reasonOf(d wire.Decision) string {
	if d.Note == nil || d.Note.Proposed == nil {
		return d.Reason
	}
	return strings.Join(sidesOf(d.Note), "\n")
}

// Proposals lists the open proposals, then the doubtful joins.
func Proposals(to io.Writer, proposals *wire.Proposals) error {
	if err := Decisions(to, &proposals.Decisions); err != nil || len(proposals.Doubtful) == 0 {
		return err
	}
	if _, err := fmt.Fprintln(to, label(len(proposals.Results) > 0, "\n")+"Doubtful joins, to link or unlink:"); err != nil {
		return err
	}
	cells := func(hop wire.Hop) []string {
		from, key := joinEnds(hop.Edge, proposals.ShortNames)
		return []string{hop.WeightText, hop.MatchText, from, key}
	}
	return tableOf(to, proposals.Doubtful, cells, Right("WEIGHT"), Right("MATCHED"), Left("FROM"), Left("TO"))
}

// DecisionsCSV lists proposals and decisions with full names.
func DecisionsCSV(to io.Writer, decisions *wire.Decisions) error {
	return ProposalsCSV(to, &wire.Proposals{Decisions: *decisions})
}

// ProposalsCSV lists the proposals, then the doubtful joins, which have a weight and the state doubtful.
func ProposalsCSV(to io.Writer, proposals *wire.Proposals) error {
	ends := func(e wire.Edge) []string {
		return slices.Concat(columnCells(e.From), columnCells(e.To), []string{furtherPairs(e)})
	}
	var rows [][]string
	for _, d := range proposals.Results {
		rows = append(rows, append(ends(joinOfDecision(d)), d.State, d.ID, d.Action, d.Author, d.Site, d.Time.Format(time.RFC3339), reviewsOf(d), reasonOf(d), ""))
	}
	for _, hop := range proposals.Doubtful {
		rows = append(rows, append(ends(hop.Edge), "doubtful", "", "", "", "", "", "", "", Exact(hop.Weight)))
	}
	return csvOf(to, rows, func(row []string) []string { return row },
		"from_site", "from_source", "from_table", "from_column", "to_site", "to_source", "to_table", "to_column", "also",
		"state", "id", "action", "author", "site", "time", "reviews", "reason", "weight")
}

func joinOfDecision(d wire.Decision) wire.Edge {
	return wire.Edge{From: d.From, To: d.To, Also: d.Also, Spelling: d.Spelling}
}

func reviewsOf(d wire.Decision) string {
	reviews := make([]string, len(d.Reviews))
	for i, review := range d.Reviews {
		reviews[i] = fmt.Sprintf("%s by %s@%s at %s", review.Action, review.Author, review.Site, review.Time.Format(time.RFC3339))
	}
	return strings.Join(reviews, "; ")
}
