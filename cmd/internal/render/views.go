package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"aurum/agent/wire"
)

// Views lists views.
func Views(to io.Writer, views *wire.Views) error {
	return tableOf(to, views.Results, viewCells, Left("VIEW"), Left("SITE"), Left("AUTHOR"), Left("USES"), Left("STATE"), Left("REASON"))
}

// ViewsCSV lists views.
func ViewsCSV(to io.Writer, views *wire.Views) error {
	return csvOf(to, views.Results, viewCells, "view", "site", "author", "uses", "state", "reason")
}

func viewCells(view wire.View) []string {
	var uses []string
	for _, table := range view.Uses {
		uses = append(uses, table.Source+"/"+table.Table)
	}
	return []string{view.Table.Table, view.Site, view.Author, strings.Join(uses, ", "), view.State, view.Reason}
}

// ViewCreated confirms a new view, with the names and levels that its columns were given.
func ViewCreated(to io.Writer, views *wire.Views) error {
	view := views.Results[0]
	if _, err := fmt.Fprintf(to, "Created the view %s.\n\n", Escape(view.FullName())); err != nil {
		return err
	}
	return viewColumns(to, view)
}

// View shows the only view of an answer.
func View(to io.Writer, views *wire.Views) error {
	view := views.Results[0]
	lines := []string{fmt.Sprintf("%s, made by %s at %s", view.FullName(), view.Author, view.Time.Format(time.RFC3339))}
	if view.State == wire.ViewBroken {
		lines = append(lines, "Broken: "+view.Reason)
	}
	if len(view.Conditions) > 0 {
		lines = append(lines, "Its rows depend on "+columnsAtSite(view.Conditions))
	}
	if view.SQL == "" {
		lines = append(lines, "Only the site "+view.Site+" shows its SQL, to a token with the permission sql.")
	} else {
		lines = append(lines, "")
		for line := range strings.Lines(strings.TrimSpace(view.SQL)) {
			lines = append(lines, "  "+strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		}
	}
	for _, line := range append(lines, "") {
		if _, err := fmt.Fprintln(to, Escape(line)); err != nil {
			return err
		}
	}
	return viewColumns(to, view)
}

func viewColumns(to io.Writer, view wire.View) error {
	return tableOf(to, view.Columns, viewColumnCells, Left("COLUMN"), Left("SHARE"), Left("ORIGINS"))
}

// ViewColumnsCSV lists the columns of the only view of an answer.
func ViewColumnsCSV(to io.Writer, views *wire.Views) error {
	return csvOf(to, views.Results[0].Columns, viewColumnCells, "column", "share", "origins")
}

func viewColumnCells(column wire.ViewColumn) []string {
	return []string{column.Name, column.Share, columnsAtSite(column.Origins)}
}

// columnsAtSite leaves out the site, which is always the view's.
func columnsAtSite(columns []wire.Column) string {
	var names []string
	for _, column := range columns {
		names = append(names, column.Source+"/"+column.Table+":"+column.Column)
	}
	return strings.Join(names, ", ")
}
