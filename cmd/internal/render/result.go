package render

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// Result lists a query's results in their view.
func Result(to io.Writer, result *wire.Result, names Names) error {
	switch result.View {
	case wire.ViewColumns:
		return tableOf(to, result.Columns, func(c wire.ScoredColumn) []string {
			return []string{Score(c.Score), names.Table(c.Owner()), c.Column.Column, origin(c.Owner()), c.Contact, label(c.Stale, "stale")}
		}, Right("SCORE"), Left("TABLE"), Left("COLUMN"), Left("SOURCE"), Left("CONTACT"), Left("STATE"))
	case wire.ViewTables:
		return tableOf(to, result.Tables, func(t wire.ScoredTable) []string {
			return []string{Score(t.Score), names.Table(t.Table), origin(t.Table), t.Contact, label(t.Stale, "stale")}
		}, Right("SCORE"), Left("TABLE"), Left("SOURCE"), Left("CONTACT"), Left("STATE"))
	}
	for i, path := range result.Paths {
		title := fmt.Sprintf("%d. %s, score %s", i+1, Plural(len(path.Hops), "hop"), Score(path.Score)) +
			label(path.Stale, ", stale") + label(len(path.Contacts) > 0, ", contact "+strings.Join(path.Contacts, ", "))
		if _, err := fmt.Fprintln(to, label(i > 0, "\n")+Escape(title)); err != nil {
			return err
		}
		cells := func(hop wire.Hop) []string { return hopCells(hop, names) }
		if err := tableOf(to, path.Hops, cells, Left(""), Left(""), Left(""), Left(""), Right("")); err != nil {
			return err
		}
	}
	return nil
}

func hopCells(hop wire.Hop, names Names) []string {
	matched := ""
	if hop.MatchRate != nil {
		// Rounded down, so that 100% means every value.
		matched = fmt.Sprintf("%d%% match", int(math.Round(*hop.MatchRate*1e4))/100)
	}
	step := "   " + names.Column(hop.From) + " → " + names.Column(hop.To)
	return []string{step, hop.Kind, Score(hop.Weight), hop.Cardinality, matched}
}

// ResultCSV lists a query's results with full names. A path takes one row for each hop.
func ResultCSV(to io.Writer, result *wire.Result) error {
	switch result.View {
	case wire.ViewColumns:
		return csvOf(to, result.Columns, func(c wire.ScoredColumn) []string {
			return append(columnCells(c.Column), Exact(c.Score), c.Contact, strconv.FormatBool(c.Stale))
		}, "site", "source", "table", "column", "score", "contact", "stale")
	case wire.ViewTables:
		return csvOf(to, result.Tables, func(t wire.ScoredTable) []string {
			return []string{t.Site, t.Source, t.Table.Table, Exact(t.Score), t.Contact, strconv.FormatBool(t.Stale)}
		}, "site", "source", "table", "score", "contact", "stale")
	}
	file := NewCSV(to, slices.Concat([]string{"path", "score", "hop"}, edgeHeader(), []string{"cardinality", "match_rate"})...)
	for p, path := range result.Paths {
		for h, hop := range path.Hops {
			matched := ""
			if hop.MatchRate != nil {
				matched = Exact(*hop.MatchRate)
			}
			place := []string{Exact(p + 1), Exact(path.Score), Exact(h + 1)}
			if err := file.Row(slices.Concat(place, edgeCells(hop.Edge), []string{hop.Cardinality, matched})...); err != nil {
				return err
			}
		}
	}
	return file.Flush()
}
