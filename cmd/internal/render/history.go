package render

import (
	"io"
	"strings"
	"time"

	"aurum/agent/wire"
)

// History lists a table's changes.
func History(to io.Writer, history *wire.History) error {
	cells := func(event wire.Event) []string {
		return []string{event.Time.Format(time.DateTime), strings.ReplaceAll(event.Kind, "_", " "), event.Column, event.From, event.To}
	}
	return tableOf(to, history.Results, cells, Left("TIME (UTC)"), Left("CHANGE"), Left("COLUMN"), Left("FROM"), Left("TO"))
}

// HistoryCSV lists a table's changes.
func HistoryCSV(to io.Writer, history *wire.History) error {
	cells := func(event wire.Event) []string {
		return []string{event.Time.Format(time.RFC3339), event.Kind, event.Column, event.From, event.To}
	}
	return csvOf(to, history.Results, cells, "time", "kind", "column", "from", "to")
}
