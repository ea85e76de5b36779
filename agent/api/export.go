package api

import (
	"context"
	"slices"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query/export"
	"aurum/query/joinsql"
	"aurum/query/knowledge"
)

// nodesPerPage bounds one answer of /v1/nodes.
const nodesPerPage = 10_000

func exportGraph(ctx context.Context, snapshot Snapshot, values params) (*wire.Export, error) {
	if err := expectCatalog(ctx, snapshot); err != nil {
		return nil, err
	}
	format, dialect := values.Get("format"), joinsql.Dialect(values.Get("dialect"))
	if err := export.Check(format, dialect); err != nil {
		return nil, refuse(wire.CodeBadRequest, "%v", err)
	}
	filter, err := edgeFilter(snapshot.Engine(), values)
	if err != nil {
		return nil, err
	}
	schema, gaps, err := snapshot.Engine().Schema(ctx, filter, snapshot, format == export.SQL)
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

func listNodes(_ context.Context, snapshot Snapshot, values params) (*wire.Nodes, error) {
	offset := values.Int("offset")
	scope, err := scopeOf(snapshot.Engine(), values)
	if err != nil {
		return nil, err
	}
	page, passed := wire.Nodes{Answer: answerOf(snapshot, nil), Results: []wire.Node{}}, 0
	for _, table := range snapshot.Engine().Catalog().Tables {
		if !scope.Holds(table.ID) {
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
