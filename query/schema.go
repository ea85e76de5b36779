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
// With count, it asks the sites whether all rows find a match.
func (e *Engine) Schema(ctx context.Context, filter EdgeFilter, sites joins.Sites, count bool) (schema export.Schema, _ []Gap, _ error) {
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
	for i := range hops {
		if count && !hops[i].Declared {
			e.Count(ctx, hops[i:i+1]) // one at a time, since a call counts only so many
		}
		hop := hops[i]
		join := export.Join{
			Unproven: !hop.MatchesEveryRow(), Repeats: strings.HasSuffix(hop.Cardinality, "M"),
			Child: tables[hop.From.TableID], Parent: tables[hop.To.TableID],
			Basis: string(hop.Basis), Declared: hop.Declared, Confirmed: hop.Confirmed, Note: exportedNote(hop.Note, "").String(),
		}
		if hop.Condition != nil {
			join.Proviso = "where " + hop.Condition.String()
		} else if spelling := hop.Spelling(); spelling != "" {
			join.Proviso = "with " + spelling
		} else if hop.IgnoresCase() {
			join.Proviso = "without regard to letter case and outer spaces"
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
		Note:  exportedNote(s.NoteOn(knowledge.TablePlace(table.ID)), table.Comment), ColumnNotes: map[string]export.Note{},
	}
	if view := s.Views().Of(table.ID); view != nil {
		exported.View = view.Kind.IsView()
	}
	for i := range table.Columns {
		id := catalog.ColumnID{TableID: table.ID, Column: table.Columns[i].Name}
		exported.ColumnNotes[id.Column] = exportedNote(s.NoteOn(knowledge.ColumnPlace(id)), table.Columns[i].Comment)
	}
	return exported
}

func exportedNote(note *knowledge.Annotation, comment string) export.Note {
	note = cmp.Or(note, &knowledge.Annotation{})
	return export.Note{Text: note.Text, Comment: comment, Owner: note.Owner, Tags: note.Tags, Metadata: note.Metadata}
}
