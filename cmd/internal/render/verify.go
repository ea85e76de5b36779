package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"aurum/agent/wire"
)

// Verification lists the edges that changed or could not be verified, sums up, and shows where keys are broken.
func Verification(to io.Writer, report *wire.Verification) error {
	names, outcomes := Names(report.ShortNames), map[string]int{}
	err := tableOf(to, report.Results, func(e wire.VerifiedEdge) []string {
		outcomes[e.Outcome]++
		exact := ""
		if e.Exact != nil {
			exact = figure(*e.Exact)
		}
		return []string{e.Outcome, e.Kind, names.Column(e.From), names.Column(e.To), label(e.Estimate > 0, figure(e.Estimate)), exact, e.Reason}
	}, Left("OUTCOME"), Left("KIND"), Left("FROM"), Left("TO"), Right("ESTIMATE"), Right("EXACT"), Left("REASON"))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(to, "%sEdges: %s confirmed, %s corrected, %s dropped, %s found, %s unverified. Recorded %s.\n",
		label(len(report.Results) > 0, "\n"), Count(report.Confirmed), Count(outcomes["corrected"]), Count(outcomes["dropped"]),
		Count(outcomes["found"]), Count(outcomes["unverified"]), Plural(report.Recorded, "new figure"))
	for _, breach := range slices.Concat(report.Orphans, report.Duplicates) {
		if err == nil {
			err = showBreach(to, breach, names)
		}
	}
	return err
}

func figure(share float64) string { return strconv.FormatFloat(share, 'f', 4, 64) }

func showBreach(to io.Writer, b wire.Breach, names Names) error {
	line := fmt.Sprintf("Duplicates: %s has %s among %s.", names.Column(b.Column), Plural(b.Count, "repeat"), Plural(b.Of, "value"))
	if b.Key != nil {
		line = fmt.Sprintf("Orphans: %s lacks %s of the %s of %s.", names.Column(*b.Key), Count(b.Count), Plural(b.Of, "distinct value"), names.Column(b.Column))
	}
	if _, err := fmt.Fprintf(to, "\n%s\n", Escape(line)); err != nil || len(b.Examples) == 0 {
		return err
	}
	headings := []Heading{Right("ROW")}
	for _, name := range b.Header {
		headings = append(headings, Left(Escape(name)))
	}
	return tableOf(to, b.Examples, func(e wire.ExampleRow) []string { return append([]string{Count(e.Row)}, e.Cells...) }, headings...)
}

// VerificationCSV lists the edges, then the orphans and duplicates, without example rows.
func VerificationCSV(to io.Writer, report *wire.Verification) error {
	var rows [][]string
	for _, e := range report.Results {
		exact, shared := "", ""
		if e.Exact != nil && e.Shared != nil {
			exact, shared = Exact(*e.Exact), Exact(*e.Shared)
		}
		rows = append(rows, slices.Concat([]string{e.Outcome, e.Kind}, columnCells(e.From), columnCells(e.To),
			[]string{label(e.Estimate > 0, Exact(e.Estimate)), exact, shared, "", e.Reason}))
	}
	for _, b := range slices.Concat(report.Orphans, report.Duplicates) {
		outcome, key := "duplicates", wire.Column{}
		if b.Key != nil {
			outcome, key = "orphans", *b.Key
		}
		rows = append(rows, slices.Concat([]string{outcome, ""}, columnCells(b.Column), columnCells(key), []string{"", "", Exact(b.Count), Exact(b.Of), ""}))
	}
	return csvOf(to, rows, func(row []string) []string { return row }, "outcome", "kind", "from_site", "from_source", "from_table", "from_column",
		"to_site", "to_source", "to_table", "to_column", "estimate", "exact", "count", "of", "reason")
}
