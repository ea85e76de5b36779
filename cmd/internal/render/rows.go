package render

import (
	"io"

	"aurum/agent/wire"
)

// Rows is a Table or a CSV.
type Rows interface {
	Row(cells ...string) error
	Flush() error
}

func tableOf[Item any](to io.Writer, items []Item, cells func(Item) []string, headings ...Heading) error {
	return fill(NewTable(to, headings...), items, cells)
}

func csvOf[Item any](to io.Writer, items []Item, cells func(Item) []string, header ...string) error {
	return fill(NewCSV(to, header...), items, cells)
}

func fill[Item any](rows Rows, items []Item, cells func(Item) []string) error {
	for _, item := range items {
		if err := rows.Row(cells(item)...); err != nil {
			return err
		}
	}
	return rows.Flush()
}

func label(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func origin(table wire.Table) string { return table.Site + "/" + table.Source }

func columnCells(c wire.Column) []string { return []string{c.Site, c.Source, c.Table, c.Column} }
