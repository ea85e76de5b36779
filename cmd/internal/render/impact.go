package render

import (
	"io"
	"strconv"
	"strings"

	"aurum/agent/wire"
)

// maxUntracedShown bounds the list in a terminal. JSON has all of it.
const maxUntracedShown = 10

// Impact lists what is affected, whom to tell, and what was looked at.
func Impact(to io.Writer, impact *wire.Impact) error {
	names := Names(impact.ShortNames)
	err := tableOf(to, impact.Results, func(a wire.Affected) []string {
		through := "directly"
		if a.Depth > 1 {
			through = listOf(a.Via, ", ", names.Table)
		}
		return []string{names.Table(a.Table), a.Kind, a.Text, through, label(a.Queries > 0, Count(a.Queries)), strings.Join(a.Tell, ", ")}
	}, Left("AFFECTED"), Left("KIND"), Left("WHAT"), Left("THROUGH"), Right("QUERIES"), Left("TELL"))
	if err != nil {
		return err
	}
	text := label(len(impact.Results) > 0, "\n")
	if impact.Queries > 0 {
		text += "Known queries that read it: " + Count(impact.Queries) + ".\n"
	} else if len(impact.Results) == 0 {
		text += "Nothing that was looked at uses it.\n"
	}
	text += label(len(impact.Tell) > 0, "Tell: "+Escape(strings.Join(impact.Tell, ", "))+"\n")
	_, err = io.WriteString(to, text+coverageLines(impact.LookedAt, names))
	return err
}

// ImpactCSV lists what is affected, with full names.
func ImpactCSV(to io.Writer, impact *wire.Impact) error {
	return csvOf(to, impact.Results, func(a wire.Affected) []string {
		return []string{a.Site, a.Source, a.Table.Table, a.Kind, a.By, a.Text, strconv.Itoa(a.Depth), listOf(a.Via, ", ", wire.Table.FullName), Exact(a.Queries), strings.Join(a.Tell, ", ")}
	}, "site", "source", "table", "kind", "by", "what", "depth", "via", "queries", "tell")
}

func coverageLines(coverage wire.Coverage, names Names) string {
	text := Escape(coverage.Text) + "\n"
	for i, view := range coverage.Untraced {
		if i == maxUntracedShown {
			return text + "--format json lists " + Count(len(coverage.Untraced)-i) + " more.\n"
		}
		text += Escape("Not traced to its columns: "+names.Table(view.Table)+", as "+view.Reason+".") + "\n"
	}
	return text
}
