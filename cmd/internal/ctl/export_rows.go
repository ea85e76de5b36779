package ctl

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"aurum/agent/client"
	"aurum/agent/rowfile"
	"aurum/agent/wire"
)

// exportColumns gives each export's columns. A column is text unless its type follows a colon.
var exportColumns = map[string]string{
	exportNodes: "site source table column type rows:integer nulls:integer distinct:integer " +
		"primary_key:boolean withheld:boolean stale:boolean comment note owner tags",
	exportClasses: "class:integer kind site source table column",
	exportEdges: "from_site from_source from_table from_column to_site to_source to_table to_column " +
		"kind weight:number declared:boolean confirmed:boolean also note owner tags condition spelling",
}

func (r *exportJob) writeRows(ctx context.Context, s *session, to io.Writer) (*wire.Answer, error) {
	out, err := rowfile.Format(s.format).NewWriter(to, "")
	if err != nil {
		return nil, err
	}
	defer out.Close()
	if s.format == formatCSV {
		out = distinctCSV{out}
	}
	var columns []wire.SQLColumn
	for column := range strings.FieldsSeq(exportColumns[r.what]) {
		name, kind, typed := strings.Cut(column, ":")
		if !typed {
			kind = "text"
		}
		columns = append(columns, wire.SQLColumn{Name: name, Type: kind})
	}
	// The header waits for the first row, so that a refusal prints nothing.
	begun := false
	begin := func() error {
		if begun {
			return nil
		}
		begun = true
		return out.Columns(columns)
	}
	answer, err := r.eachRow(ctx, s.client, func(cells ...[]any) error {
		if err := begin(); err != nil {
			return err
		}
		return out.Row(slices.Concat(cells...))
	})
	if err != nil {
		return nil, err
	}
	if err := begin(); err != nil {
		return nil, err
	}
	return answer, out.Flush()
}

func (r *exportJob) eachRow(ctx context.Context, agent *client.Client, row func(...[]any) error) (*wire.Answer, error) {
	filter := client.EdgeFilter{Scope: r.Scope, Kinds: r.kinds, Min: r.Min}
	switch r.what {
	case exportNodes:
		return agent.Nodes(ctx, r.Scope, func(node wire.Node) error {
			counts := []any{node.Type, node.Rows, node.Nulls, node.Distinct}
			if node.Withheld {
				counts[2], counts[3] = nil, nil
			}
			return row(placeCells(node.Column), counts, []any{node.PrimaryKey, node.Withheld, node.Stale, textCell(node.Comment)}, noteCells(node.Note))
		})
	case exportClasses:
		// The edges come along unasked, and the greatest weight lets the fewest through.
		filter.Classes, filter.Min = true, new(1.0)
		var class int64
		return agent.Edges(ctx, filter, func(item client.EdgeItem) error {
			if item.Columns != nil {
				class++
			}
			for _, column := range item.Columns {
				if err := row([]any{class, item.Kind}, placeCells(column)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return agent.Edges(ctx, filter, func(edge client.EdgeItem) error {
		var also [][2]string
		for _, pair := range edge.Also {
			also = append(also, [2]string{pair.From.Column, pair.To.Column})
		}
		facts := []any{edge.Kind, edge.Weight, edge.Declared, edge.Confirmed, listCell(also)}
		return row(placeCells(edge.From), placeCells(edge.To), facts, noteCells(edge.Note), []any{textCell(edge.Condition), textCell(edge.Spelling)})
	})
}

func placeCells(c wire.Column) []any { return []any{c.Site, c.Source, c.Table, c.Column} }

func noteCells(note *wire.Note) []any {
	if note == nil {
		return []any{nil, nil, nil}
	}
	return []any{textCell(note.Text), textCell(note.Owner), listCell(note.Tags)}
}

func textCell(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func listCell[Item string | [2]string](list []Item) any {
	if len(list) == 0 {
		return nil
	}
	text, _ := json.Marshal(list) // strings always encode
	return string(text)
}

// distinctCSV doubles the marks that CSV output adds itself, so that the names =a and '=a stay two.
type distinctCSV struct{ rowfile.Writer }

func (c distinctCSV) Row(row []any) error {
	for i, cell := range row {
		if text, ok := cell.(string); ok && strings.ContainsAny(text, `'\`) {
			if text = strings.ReplaceAll(text, `\`, `\\`); text[0] == '\'' {
				text = "'" + text
			}
			row[i] = text
		}
	}
	return c.Writer.Row(row)
}
