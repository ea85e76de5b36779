package render

import (
	"fmt"
	"io"

	"aurum/agent/wire"
)

// JoinRun says where a route ran and how many rows it gave, beside what was expected, and shows the first of them.
func JoinRun(to io.Writer, number int, path wire.Path) error {
	run := path.Run
	line := fmt.Sprintf("Route %d ran on %s: %s", number, run.RanOnText, Plural(run.Rows, "row")) +
		label(path.RowsText != "", " (expected: "+path.RowsText+")") + "." +
		label(int64(len(run.FirstRows)) < run.Rows, fmt.Sprintf(" These are the first %d; -o FILE writes all.", len(run.FirstRows)))
	if _, err := fmt.Fprintln(to, "\n"+Escape(line)+label(len(run.FirstRows) > 0, "\n")); err != nil {
		return err
	}
	table := NewSQLTable(to)
	if err := table.Columns(run.Columns); err != nil {
		return err
	}
	for _, spelt := range run.FirstRows {
		row, err := wire.ParseRow(nil, spelt)
		if err == nil {
			err = table.Row(row)
		}
		if err != nil {
			return err
		}
	}
	return table.Flush()
}
