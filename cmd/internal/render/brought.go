package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/query/srql"
)

// Brought says, for each table of a file, what completes it, what is like it, and how it joins.
func Brought(to io.Writer, brought *wire.Brought) error {
	for i, table := range brought.Results {
		var text strings.Builder
		fmt.Fprintf(&text, "%s%s: %s rows; %s\n", label(i > 0, "\n"), Escape(table.Table.Table), Count(table.Rows), Escape(strings.Join(table.Columns, ", ")))
		for _, part := range []struct {
			title, none string
			result      wire.Result
		}{
			{"Tables that add columns", "No table was found to add columns.", wire.Result{View: wire.ViewTables, Tables: table.Completes}},
			{"Tables like it", "No table like it was found.", wire.Result{View: wire.ViewTables, Tables: table.Similar}},
			{"Joins", "No key was found to join it.", wire.Result{View: wire.ViewPaths, Paths: table.Joins}},
			{"Columns that hold some of its values", "", wire.Result{View: wire.ViewColumns, Columns: table.Shares}},
		} {
			var err error
			switch part.result.ShortNames = brought.ShortNames; {
			case len(part.result.Tables)+len(part.result.Columns) > 0:
				text.WriteString("\n" + part.title + "\n")
				err = Result(&text, &part.result, false)
			case len(part.result.Paths) > 0:
				text.WriteString("\n" + part.title + "\n")
				err = JoinSQL(&text, firstWithSQL(part.result))
			case part.none != "":
				text.WriteString("\n" + part.none + "\n")
			}
			if err != nil {
				return err
			}
		}
		if _, err := io.WriteString(to, text.String()); err != nil {
			return err
		}
	}
	return nil
}

// firstWithSQL keeps the other joins short, and says how to get their SQL.
func firstWithSQL(result wire.Result) *wire.Result {
	result.Paths = slices.Clone(result.Paths)
	for i, path := range result.Paths[1:] {
		ends := path.Hops[0]
		name := func(c wire.Column) string {
			return srql.Quote(Names(result.ShortNames).Table(c.Owner()))
		}
		result.Paths[i+1].SQL = &wire.JoinSQL{Notes: []string{fmt.Sprintf("   for its SQL, add --sql auto 'route(%s, %s, limit=1)'", name(ends.From), name(ends.To))}}
	}
	return &result
}

// BroughtCSV gives a row to each table that was found, and to each join.
func BroughtCSV(to io.Writer, brought *wire.Brought) error {
	var rows [][]string
	for _, own := range brought.Results {
		add := func(relation string, other wire.Table, score float64, detail string) {
			rows = append(rows, []string{own.Table.Table, relation, other.Site, other.Source, other.Table, Exact(score), detail})
		}
		for _, other := range own.Completes {
			add("completes", other.Table, other.Score, other.Summary)
		}
		for _, other := range own.Similar {
			add("similar", other.Table, other.Score, other.Summary)
		}
		for _, other := range own.Shares {
			add("shares", other.Owner(), other.Score, other.Column.Column+" "+other.Summary)
		}
		for _, path := range own.Joins {
			add("joins", path.Hops[len(path.Hops)-1].To.Owner(), path.Score, path.SQL.Statement)
		}
	}
	return csvOf(to, rows, func(row []string) []string { return row }, "file", "relation", "site", "source", "table", "score", "detail")
}
