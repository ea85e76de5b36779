package render

import (
	"io"
	"slices"
	"strconv"

	"aurum/agent/wire"
)

type fact struct{ name, value string }

func facts(status *wire.Status) []fact {
	return []fact{
		{"site", status.Site},
		{"version", status.Version},
		{"ready", strconv.FormatBool(status.Ready)},
		{"waiting", Activity(status)},
		{"failure", status.Failure},
		{"snapshot", strconv.FormatUint(status.Snapshot, 10)},
		{"leader", status.Leader},
		{"members", Exact(status.Members)},
		{"tables", Exact(status.Tables)},
		{"columns", Exact(status.Columns)},
		{"problems", Exact(status.Problems)},
	}
}

// Status lists an agent's health, one fact a line.
func Status(to io.Writer, status *wire.Status) error {
	known := slices.DeleteFunc(facts(status), func(f fact) bool { return f.value == "" })
	return tableOf(to, known, func(f fact) []string { return []string{f.name, f.value} }, Left(""), Left(""))
}

// StatusCSV writes an agent's health as one row.
func StatusCSV(to io.Writer, status *wire.Status) error {
	var header, row []string
	for _, fact := range facts(status) {
		header, row = append(header, fact.name), append(row, fact.value)
	}
	return csvOf(to, [][]string{row}, slices.Clone, header...)
}

// Activity says what an agent is waiting for, and how far it has come.
func Activity(status *wire.Status) string {
	progress := status.Progress
	if status.Ready || progress == nil || progress.TablesTotal == 0 {
		return status.Waiting
	}
	return status.Waiting + " (" + Count(progress.TablesDone) + " of " + Plural(progress.TablesTotal, "table") + ", " + Plural(progress.Rows, "row") + ")"
}
