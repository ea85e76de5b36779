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
		table := NewTable(to, Right("SCORE"), Left("TABLE"), Left("COLUMN"), Left("SOURCE"), Left("CONTACT"), Left("STATE"), Left("NOTE"))
		score := scoreWriter(result.Columns, func(c wire.ScoredColumn) float64 { return c.Score })
		return fillNoted(table, result.Columns, func(c wire.ScoredColumn) (cells, below []string) {
			return []string{
				label(c.Estimated, "~") + score(c.Score), names.Table(c.Owner()), c.Column.Column, origin(c.Owner()),
				c.Contact, label(c.Stale, "stale"), note(c.Detail),
			}, append(detailLines(c.Detail), explanationLines(c.Explanation, names)...)
		})
	case wire.ViewTables:
		table := NewTable(to, Right("SCORE"), Left("TABLE"), Left("SOURCE"), Left("CONTACT"), Left("STATE"), Left("NOTE"))
		score := scoreWriter(result.Tables, func(t wire.ScoredTable) float64 { return t.Score })
		return fillNoted(table, result.Tables, func(t wire.ScoredTable) (cells, below []string) {
			return []string{
				label(t.Estimated, "~") + score(t.Score), names.Table(t.Table), origin(t.Table),
				t.Contact, label(t.Stale, "stale"), note(t.Detail),
			}, append(detailLines(t.Detail), explanationLines(t.Explanation, names)...)
		})
	}
	for i, path := range result.Paths {
		if err := writePath(to, i+1, path, names); err != nil {
			return err
		}
	}
	return nil
}

// scoreWriter writes scores as counts if one is over 1 and none has a fraction.
func scoreWriter[Item any](items []Item, scoreOf func(Item) float64) func(float64) string {
	if !slices.ContainsFunc(items, func(item Item) bool { return scoreOf(item) > 1 }) ||
		slices.ContainsFunc(items, func(item Item) bool { return scoreOf(item) != math.Trunc(scoreOf(item)) }) {
		return Score
	}
	return func(score float64) string { return Count(int64(score)) }
}

func writePath(to io.Writer, number int, path wire.Path, names Names) error {
	subject := Plural(len(path.Hops), "hop")
	if len(path.Tables) > 0 {
		subject = listOf(path.Tables, " + ", names.Table)
	}
	title := fmt.Sprintf("%d. %s, score %s", number, subject, Score(path.Score)) +
		label(path.Stale, ", stale") + label(len(path.Contacts) > 0, ", contact "+strings.Join(path.Contacts, ", "))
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
	matched := label(hop.Cardinality != "", "match unknown")
	if hop.MatchRate != nil {
		// Rounded down, so that 100% means every value.
		matched = fmt.Sprintf("%d%% match", int(math.Round(*hop.MatchRate*1e4))/100)
	}
	from, to := joinEnds(hop.Edge, names)
	step := "   " + from + " → " + to
	return []string{step, hop.Kind + label(hop.Confirmed, " (confirmed)"), Score(hop.Weight), hop.Cardinality, matched}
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
