package render

import (
	"fmt"
	"io"
	"strconv"

	"aurum/agent/wire"
)

// Refreshed lists the tables that changed, and sums up the rest.
func Refreshed(to io.Writer, report *wire.Refreshed) error {
	var changed []wire.RefreshedTable
	var sampled int64
	for _, table := range report.Results {
		if sampled += table.RowsSampled; table.Changed {
			changed = append(changed, table)
		}
	}
	if len(changed) > 0 {
		cells := func(table wire.RefreshedTable) []string {
			return []string{table.Source, table.Table, Count(table.Rows), Count(table.RowsSampled)}
		}
		if err := tableOf(to, changed, cells, Left("SOURCE"), Left("CHANGED TABLE"), Right("ROWS"), Right("SAMPLED")); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(to, "%s of %s changed; %s sampled.\n", Count(len(changed)), Plural(len(report.Results), "table"), Plural(sampled, "row"))
	return err
}

// RefreshedCSV lists every table.
func RefreshedCSV(to io.Writer, report *wire.Refreshed) error {
	cells := func(table wire.RefreshedTable) []string {
		return []string{
			table.Source, table.Table, strconv.FormatBool(table.Changed),
			strconv.FormatInt(table.Rows, 10), strconv.FormatInt(table.RowsSampled, 10),
		}
	}
	return csvOf(to, report.Results, cells, "source", "table", "changed", "rows", "rows_sampled")
}
