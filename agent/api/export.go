package api

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/export"
	"aurum/query/joinsql"
	"aurum/query/knowledge"
)

// nodesPerPage bounds one answer of /v1/nodes.
const nodesPerPage = 10_000

func exportGraph(ctx context.Context, snapshot Snapshot, values params) (*wire.Export, error) {
	format, dialect := values.Get("format"), joinsql.Dialect(values.Get("dialect"))
	if err := export.Check(format, dialect); err != nil {
		return nil, refuse(wire.CodeBadRequest, "%v", err)
	}
	filter, err := edgeFilter(values)
	if err != nil {
		return nil, err
	}
	filter.Kinds = []lshshard.Kind{lshshard.PKFK}
	scope, err := graphScopeOf(snapshot.Engine(), values)
	if err != nil {
		return nil, err
	}
	schema, gaps, err := exportedSchema(ctx, snapshot, scope, filter)
	if err != nil {
		return nil, err
	}
	document, err := export.Write(schema, format, dialect)
	if err != nil {
		return nil, refuse(wire.CodeBadRequest, "%v", err)
	}
	answer := answerOf(snapshot, gaps)
	answer.Warnings = append(answer.Warnings, document.Warnings...)
	return &wire.Export{Answer: answer, Format: format, Text: document.Text}, nil
}

// exportedSchema holds the scope's tables and joins, and the tables at the far ends of those.
func exportedSchema(ctx context.Context, snapshot Snapshot, scope graphScope, filter query.EdgeFilter) (export.Schema, []query.Gap, error) {
	var edges []query.Edge
	joined := map[catalog.TableID]bool{}
	gaps, err := snapshot.Engine().Edges(ctx, filter, scope.edges(func(edge query.Edge) error {
		edges, joined[edge.From.TableID], joined[edge.To.TableID] = append(edges, edge), true, true
		return nil
	}))
	var schema export.Schema
	if err != nil {
		return schema, nil, err
	}
	tables := map[catalog.TableID]*export.Table{}
	for _, table := range snapshot.Engine().Catalog().Tables {
		if joined[table.ID] || scope.holds(table.ID) {
			tables[table.ID] = exportedTable(snapshot, table)
			schema.Tables = append(schema.Tables, tables[table.ID])
		}
	}
	for _, found := range edges {
		edge := edgeOf(found)
		join := export.Join{
			Child: tables[found.From.TableID], Parent: tables[found.To.TableID], From: []string{edge.From.Column}, To: []string{edge.To.Column},
			Weight: edge.Weight, Declared: edge.Declared, Confirmed: edge.Confirmed, Note: exportedNote(found.Note, ""),
		}
		for _, pair := range edge.Also {
			join.From, join.To = append(join.From, pair.From.Column), append(join.To, pair.To.Column)
		}
		schema.Joins = append(schema.Joins, join)
	}
	return schema, gaps, nil
}

func exportedTable(snapshot Snapshot, table *catalog.Table) *export.Table {
	engine := snapshot.Engine()
	exported := &export.Table{
		Table: joinsql.Table{Table: table, Place: snapshot.Place(table.ID)},
		Note:  exportedNote(engine.NoteOn(knowledge.TablePlace(table.ID)), table.Comment), ColumnNotes: map[string]string{},
	}
	for i := range table.Columns {
		id := catalog.ColumnID{TableID: table.ID, Column: table.Columns[i].Name}
		if note := exportedNote(engine.NoteOn(knowledge.ColumnPlace(id)), table.Columns[i].Comment); note != "" {
			exported.ColumnNotes[id.Column] = note
		}
	}
	return exported
}

// exportedNote is a note's text, or else the source's comment, and then the note's owner and tags.
func exportedNote(annotation *knowledge.Annotation, comment string) string {
	note := noteOf(annotation)
	if note == nil {
		return comment
	}
	parts := appendNew(nil, cmp.Or(note.Text, comment))
	if note.Owner != "" {
		parts = append(parts, "(owner: "+note.Owner+")")
	}
	if len(note.Tags) > 0 {
		parts = append(parts, "(tags: "+strings.Join(note.Tags, ", ")+")")
	}
	return strings.Join(parts, " ")
}

func listNodes(_ context.Context, snapshot Snapshot, values params) (*wire.Nodes, error) {
	offset := values.Int("offset")
	scope, err := graphScopeOf(snapshot.Engine(), values)
	if err != nil {
		return nil, err
	}
	page, passed := wire.Nodes{Answer: answerOf(snapshot, nil), Results: []wire.Node{}}, 0
	for _, table := range snapshot.Engine().Catalog().Tables {
		if !scope.holds(table.ID) {
			continue
		}
		for i := max(0, offset-passed); i < len(table.Columns); i++ {
			if len(page.Results) == nodesPerPage {
				page.Next = offset + nodesPerPage
				return &page, nil
			}
			page.Results = append(page.Results, nodeOf(snapshot, table, &table.Columns[i]))
		}
		passed += len(table.Columns)
	}
	return &page, nil
}

func nodeOf(snapshot Snapshot, table *catalog.Table, column *catalog.Column) wire.Node {
	id := catalog.ColumnID{TableID: table.ID, Column: column.Name}
	return wire.Node{
		Column: columnOf(id), Type: string(column.Type), Rows: table.Rows, Nulls: column.Nulls, Distinct: column.Distinct,
		PrimaryKey: slices.Contains(table.PrimaryKey, column.Name), Withheld: column.Withheld, Stale: snapshot.Stale(table.ID),
		Comment: column.Comment, Note: noteOf(snapshot.Engine().NoteOn(knowledge.ColumnPlace(id))),
	}
}
