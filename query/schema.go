package query

import (
	"cmp"
	"context"
	"strings"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/export"
	"aurum/query/internal/joins"
	"aurum/query/joinsql"
	"aurum/query/knowledge"
)

// Schema gathers what an export writes: the filter's tables and foreign keys, and the tables at the far ends of those.
func (e *Engine) Schema(ctx context.Context, filter EdgeFilter, sites joins.Sites) (schema export.Schema, _ []Gap, _ error) {
	var hops []Hop
	joined := map[catalog.TableID]bool{}
	filter.Kinds = []lshshard.Kind{lshshard.PKFK}
	gaps, err := e.Edges(ctx, filter, func(hop Hop) error {
		hops, joined[hop.From.TableID], joined[hop.To.TableID] = append(hops, hop), true, true
		return nil
	})
	tables := map[catalog.TableID]*export.Table{}
	for _, table := range e.Catalog().Tables {
		if joined[table.ID] || filter.Holds(table.ID) {
			tables[table.ID] = exportedTable(e.built, table, sites.Place(table.ID))
			schema.Tables = append(schema.Tables, tables[table.ID])
		}
	}
	for _, hop := range hops {
		join := export.Join{
			Child: tables[hop.From.TableID], Parent: tables[hop.To.TableID],
			Basis: string(hop.Basis), Declared: hop.Declared, Confirmed: hop.Confirmed, Note: exportedNote(hop.Note, ""),
		}
		if hop.Condition != nil {
			join.Proviso = "where " + hop.Condition.String()
		} else if spelling := hop.Spelling(); spelling != "" {
			join.Proviso = "with " + spelling
		}
		if !hop.Declared && !hop.Confirmed {
			join.Basis += " " + hop.WeightText()
		}
		for _, pair := range hop.Pairs() {
			join.From, join.To = append(join.From, pair.From.Column), append(join.To, pair.To.Column)
		}
		schema.Joins = append(schema.Joins, join)
	}
	return schema, gaps, err
}

func exportedTable(s *Snapshot, table *catalog.Table, place joinsql.Place) *export.Table {
	exported := &export.Table{
		Table: joinsql.Table{Table: table, Place: place},
		Note:  exportedNote(s.NoteOn(knowledge.TablePlace(table.ID)), table.Comment), ColumnNotes: map[string]string{},
	}
	for i := range table.Columns {
		id := catalog.ColumnID{TableID: table.ID, Column: table.Columns[i].Name}
		if note := exportedNote(s.NoteOn(knowledge.ColumnPlace(id)), table.Columns[i].Comment); note != "" {
			exported.ColumnNotes[id.Column] = note
		}
	}
	return exported
}

// exportedNote is a note's text, or else the source's comment, and then the note's owner and tags.
func exportedNote(note *knowledge.Annotation, comment string) string {
	if note == nil {
		return comment
	}
	text := cmp.Or(note.Text, comment)
	if note.Owner != "" {
		text += " (owner: " + note.Owner + ")"
	}
	if len(note.Tags) > 0 {
		text += " (tags: " + strings.Join(note.Tags, ", ") + ")"
	}
	return strings.TrimPrefix(text, " ")
}
