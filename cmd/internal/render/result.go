package render

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// Result lists a query's results in their view. Unless expanded, it shows a family once, as its best member.
func Result(to io.Writer, result *wire.Result, expand bool) error {
	names, items := Names(result.ShortNames), result.Columns
	for i, path := range result.Paths {
		if err := writePath(to, i+1, path, names); err != nil {
			return err
		}
	}
	for _, t := range result.Tables { // a Table leaves out its empty columns
		table := wire.Column{Site: t.Site, Source: t.Source, Table: t.Table.Table}
		items = append(items, wire.ScoredColumn{Column: table, ScoreText: t.ScoreText, Standing: t.Standing, Detail: t.Detail, Explanation: t.Explanation})
	}
	list := NewTable(to, Right("SCORE"), Left("TABLE"), Left("COLUMN"), Left("SOURCE"), Left("CONTACT"), Left("STATE"), Left("NOTE"))
	items, remarks := fold(items, expand, func(c wire.ScoredColumn) (wire.Column, *wire.Family) { return c.Column, c.Family })
	for i, c := range items {
		cells := []string{c.ScoreText, names.Table(c.Owner()) + remarks[i], c.Column.Column, origin(c.Owner()), c.Contact, state(c.Stale, c.Role), note(c.Detail)}
		if err := list.NotedRow(cells, append(detailLines(c.Detail), explanationLines(c.Explanation, names)...)); err != nil {
			return err
		}
	}
	return list.Flush()
}

// Joins lists the keys that join a table.
func Joins(to io.Writer, joins *wire.Joins) error {
	cells := func(join wire.Join) []string {
		return append(hopCells(join.Hop, joins.ShortNames), label(join.Stale, "stale"))
	}
	return tableOf(to, joins.Results, cells, Left(""), Left(""), Left(""), Left(""), Right(""), Left(""))
}

// JoinsCSV lists the keys that join a table, with full names.
func JoinsCSV(to io.Writer, joins *wire.Joins) error {
	return csvOf(to, joins.Results, func(join wire.Join) []string { return hopCSV(join.Hop) }, hopHeader...)
}

func writePath(to io.Writer, number int, path wire.Path, names Names) error {
	subject := Plural(len(path.Hops), "hop")
	if len(path.Tables) > 0 {
		subject = listOf(path.Tables, " + ", names.Table)
	}
	title := fmt.Sprintf("%d. %s, score %s", number, subject, path.ScoreText) + label(path.RowsText != "", ", "+path.RowsText) +
		label(path.Doubt != "", ", a guess") + label(path.Stale, ", stale") + label(len(path.Contacts) > 0, ", contact "+strings.Join(path.Contacts, ", "))
	if _, err := fmt.Fprintln(to, label(number > 1, "\n")+Escape(title)); err != nil {
		return err
	}
	cells := func(hop wire.Hop) []string { return hopCells(hop, names) }
	if err := tableOf(to, path.Hops, cells, Left(""), Left(""), Left(""), Left(""), Right("")); err != nil {
		return err
	}
	for _, line := range append(pathLines(path, names), explanationLines(path.Explanation, names)...) {
		if _, err := fmt.Fprintln(to, "   "+Escape(line)); err != nil {
			return err
		}
	}
	return nil
}

func hopCells(hop wire.Hop, names Names) []string {
	hop.Spelling = "" // it has a line of its own
	from, to := joinEnds(hop.Edge, names)
	matched := cmp.Or(label(hop.MatchText != "", hop.MatchText+" match"+label(hop.IgnoresCase, ", ignoring case")), label(hop.Cardinality != "", "match unknown"))
	return []string{"   " + from + " → " + to, hop.Kind + label(basis(hop.Labels) != "", " ("+hop.Basis+")"), hop.WeightText, hop.Cardinality, matched}
}

// basis is empty for an inferred edge, as most are.
func basis(labels wire.Labels) string { return label(labels.Basis != "inferred", labels.Basis) }

var hopHeader = append(edgeHeader(), "cardinality", "match_rate", "row_match_rate")

func hopCSV(hop wire.Hop) []string {
	rate := func(share *float64) string {
		if share == nil {
			return ""
		}
		return Exact(*share)
	}
	return append(edgeCells(hop.Edge), hop.Cardinality, rate(hop.MatchRate), rate(hop.RowMatchRate))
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
	file := NewCSV(to, append([]string{"path", "score", "hop"}, hopHeader...)...)
	for p, path := range result.Paths {
		for h, hop := range path.Hops {
			place := []string{Exact(p + 1), Exact(path.Score), Exact(h + 1)}
			if err := file.Row(append(place, hopCSV(hop)...)...); err != nil {
				return err
			}
		}
	}
	return file.Flush()
}
