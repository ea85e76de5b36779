package render

import (
	"cmp"
	"io"
	"strings"
	"time"

	"aurum/agent/wire"
)

// History lists a table's changes.
func History(to io.Writer, history *wire.History) error {
	cells := func(event wire.Event) []string {
		return []string{event.Time.Format(time.DateTime), strings.ReplaceAll(event.Kind, "_", " "), cmp.Or(event.Rule, event.Column), event.From, event.To}
	}
	return tableOf(to, history.Results, cells, Left("TIME (UTC)"), Left("CHANGE"), Left("COLUMN"), Left("FROM"), Left("TO"))
}

// HistoryCSV lists a table's changes.
func HistoryCSV(to io.Writer, history *wire.History) error {
	cells := func(event wire.Event) []string {
		return []string{event.Time.Format(time.RFC3339), event.Kind, cmp.Or(event.Rule, event.Column), event.From, event.To}
	}
	return csvOf(to, history.Results, cells, "time", "kind", "column", "from", "to")
}

// Changes lists those of all sites.
func Changes(to io.Writer, changes *wire.Changes) error {
	names := Names(changes.ShortNames)
	return tableOf(to, changes.Results, func(c wire.Change) []string {
		return []string{c.Time.Format(time.DateTime), names.Table(c.Table), c.Text, c.ImpactText, strings.Join(c.Tell, ", ")}
	}, Left("TIME (UTC)"), Left("TABLE"), Left("CHANGE"), Left("AFFECTS"), Left("TELL"))
}

// ChangesCSV has a row for each event.
func ChangesCSV(to io.Writer, changes *wire.Changes) error {
	var rows [][]string
	for _, c := range changes.Results {
		var affected []wire.Table
		for _, one := range c.Impact {
			affected = append(affected, one.Table)
		}
		for _, e := range c.Events {
			if e.Parent != nil {
				e.To = e.Parent.FullName()
			}
			rows = append(rows, []string{
				c.Time.Format(time.RFC3339), c.Site, c.Source, c.Table.Table, e.Kind, e.Column, e.From, e.To, listOf(affected, ", ", wire.Table.FullName), strings.Join(c.Tell, ", "),
			})
		}
	}
	return csvOf(to, rows, func(row []string) []string { return row }, "time", "site", "source", "table", "kind", "column", "from", "to", "affects", "tell")
}

// Stranded lists what has gone and has notes.
func Stranded(to io.Writer, stranded *wire.Stranded) error {
	err := tableOf(to, stranded.Results, strandedCells(Names(stranded.ShortNames)), Left("GONE"), Right("NOTES"), Left("LIKELY SUCCESSOR"))
	if err == nil && len(stranded.Results) > 0 {
		_, err = io.WriteString(to, "\nTo move them: aurumctl note GONE --move-to SUCCESSOR\n")
	}
	return err
}

// StrandedCSV lists the same with full names.
func StrandedCSV(to io.Writer, stranded *wire.Stranded) error {
	return csvOf(to, stranded.Results, strandedCells(nil), "gone", "notes", "successor")
}

func strandedCells(names Names) func(wire.StrandedPlace) []string {
	return func(place wire.StrandedPlace) []string {
		cells := []string{names.place(place.On), Exact(len(place.Notes)), ""}
		if place.Successor != nil {
			cells[2] = names.place(*place.Successor)
		}
		return cells
	}
}
