package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// Rules lists a table's rules, and then the rows that break each.
func Rules(to io.Writer, answer *wire.Rules) error {
	err := tableOf(to, answer.Results, func(r wire.Rule) []string {
		var notes []string
		if r.Sampled {
			notes = append(notes, "counted in a sample")
		}
		if r.Kept != nil {
			notes = append(notes, "kept by "+r.Kept.Author+label(r.Kept.Problem != "", ", but "+r.Kept.Problem))
		}
		return []string{r.Kind, r.Text, Count(r.Violations), Count(r.Rows), strings.Join(notes, "; ")}
	}, Left("KIND"), Left("RULE"), Right("BROKEN BY"), Right("OF ROWS"), Left("NOTE"))
	for _, rule := range answer.Results {
		if err == nil && len(rule.Examples) > 0 {
			err = brokenRows(to, rule)
		}
	}
	if err == nil && answer.RowsHidden != "" && slices.ContainsFunc(answer.Results, func(r wire.Rule) bool { return r.Violations > 0 }) {
		_, err = fmt.Fprintf(to, "\nThe rows that break them are not shown: %s\n", Escape(answer.RowsHidden))
	}
	return err
}

func brokenRows(to io.Writer, rule wire.Rule) error {
	some := label(int64(len(rule.Examples)) < rule.Violations, fmt.Sprintf(" (%d of %s)", len(rule.Examples), Count(rule.Violations)))
	if _, err := fmt.Fprintf(to, "\nRows that break \"%s\"%s:\n", Escape(rule.Text), some); err != nil {
		return err
	}
	headings, usual := []Heading{Right("ROW")}, rule.Examples[0].Usual != ""
	for _, name := range rule.Header {
		headings = append(headings, Left(Escape(name)))
	}
	if usual {
		headings = append(headings, Left("USUALLY"))
	}
	return tableOf(to, rule.Examples, func(e wire.BrokenRow) []string {
		return slices.Concat([]string{Count(e.Row)}, e.Cells, []string{e.Usual})[:len(headings)]
	}, headings...)
}

// RulesCSV lists the rules without the rows that break them.
func RulesCSV(to io.Writer, answer *wire.Rules) error {
	return csvOf(to, answer.Results, func(r wire.Rule) []string {
		last := len(r.Columns) - 1
		return []string{r.Kind, strings.Join(r.Columns[:last], ", "), r.Columns[last], Exact(r.Violations), Exact(r.Rows), strconv.FormatBool(r.Sampled), strconv.FormatBool(r.Kept != nil)}
	}, "kind", "from", "to", "violations", "rows", "sampled", "kept")
}
