package render

import (
	"fmt"
	"io"
	"strings"

	"aurum/agent/wire"
)

// Imported lists what was written, and then what was left out.
func Imported(to io.Writer, imported *wire.Imported) error {
	names := Names(imported.ShortNames)
	err := tableOf(to, imported.Results, func(w wire.Written) []string {
		return []string{w.Kind, names.place(w.Place), remarkOn(w, names.place)}
	}, Left("KIND"), Left("ON"), Left("REMARK"))
	if err != nil {
		return err
	}
	text, verb := label(len(imported.Results) > 0, "\n"), "Written"
	for _, unfit := range imported.Unfit {
		text += Escape("Left out "+unfit.Name+": "+unfit.Reason) + "\n"
	}
	if imported.DryRun {
		verb = "A dry run. To write"
	}
	_, err = fmt.Fprintf(to, "%s%s: %s. Known already: %s. Left out: %s.\n", text, verb, Count(len(imported.Results)), Count(imported.Unchanged), Count(len(imported.Unfit)))
	return err
}

// ImportedCSV lists the same with full names.
func ImportedCSV(to io.Writer, imported *wire.Imported) error {
	var rows [][]string
	for _, w := range imported.Results {
		rows = append(rows, []string{w.Kind, Names{}.place(w.Place), remarkOn(w, Names{}.place)})
	}
	for _, unfit := range imported.Unfit {
		rows = append(rows, []string{"left out", unfit.Name, unfit.Reason})
	}
	return csvOf(to, rows, func(row []string) []string { return row }, "kind", "on", "remark")
}

func remarkOn(w wire.Written, name func(wire.Place) string) string {
	awaits := label(len(w.Awaits) > 0, "waits for "+strings.Join(w.Awaits, " and "))
	if w.To != nil {
		return joinParts("to "+name(*w.To), awaits)
	}
	return joinParts(label(w.Replaces, "replaces what it said"), label(w.Removed, "removed"), awaits)
}
