package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"aurum/agent/wire"
)

// shownMatches is how many of a table's matches fit on its line, and shownColumnWidth how much of a column's name.
const shownMatches, shownColumnWidth = 3, 32

// Search lists the tables that match with what they matched, and then those that answer together.
func Search(to io.Writer, found *wire.Search) error {
	names := Names(found.ShortNames)
	err := tableOf(to, found.Results, func(t wire.FoundTable) []string {
		name := names.Table(t.Table)
		if t.Family != nil {
			name += " (family of " + Count(t.Family.Size) + ")"
		}
		return []string{name, origin(t.Table), state(t.Stale, t.Role), matchesText(t, shownMatches), strings.Join(t.Lacks, " ")}
	}, Left("TABLE"), Left("SOURCE"), Left("STATE"), Left("MATCHED"), Left("LACKS"))
	if err != nil {
		return err
	}
	var lines []string
	if more := found.Total - len(found.Results); more > 0 {
		lines = append(lines, "… and "+Count(more)+" more")
	}
	if len(found.Unmatched) > 0 && found.Total > 0 {
		lines = append(lines, "Nothing matched: "+strings.Join(found.Unmatched, ", "))
	}
	if found.Together != nil {
		parts := listOf(found.Together.Tables, " + ", func(part wire.Contribution) string {
			return names.Table(part.Table) + label(len(part.Words) > 0, " ("+strings.Join(part.Words, ", ")+")")
		})
		lines = append(lines, "", "Together: "+parts)
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(to, Escape(line)); err != nil {
			return err
		}
	}
	if found.Together == nil {
		return nil
	}
	return writePath(to, 1, found.Together.Route, names)
}

func matchesText(t wire.FoundTable, most int) string {
	shown := t.Matches[:min(len(t.Matches), most)]
	return listOf(shown, ", ", matchText) + label(t.MatchCount > len(shown), ", +"+Count(t.MatchCount-len(shown)))
}

func matchText(m wire.Match) string {
	m.Column = runewidth.Truncate(m.Column, shownColumnWidth, "…")
	switch m.Kind {
	case "table":
		return "its name"
	case "column":
		return "column " + m.Column
	case "value":
		return `"` + strings.Join(m.Asked, `", "`) + `" in ` + m.Column
	case "meaning":
		return "its meaning"
	case "join":
		return "joins the others"
	case "place":
		return "in " + m.Text
	case "tag", "owner":
		return m.Kind + " " + m.Text
	}
	return m.Kind + label(m.Column != "", " on "+m.Column) + " (" + strings.Join(m.Words, " ") + ")"
}

// SearchCSV lists the tables that match, with full names.
func SearchCSV(to io.Writer, found *wire.Search) error {
	return csvOf(to, found.Results, func(t wire.FoundTable) []string {
		return []string{t.Site, t.Source, t.Table.Table, matchesText(t, len(t.Matches)), strings.Join(t.Lacks, " "), t.Contact, strconv.FormatBool(t.Stale)}
	}, "site", "source", "table", "matched", "lacks", "contact", "stale")
}
