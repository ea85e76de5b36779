package api

import (
	"context"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

func listTables(ctx context.Context, snapshot Snapshot, _ params) (*wire.Tables, error) {
	if err := expectCatalog(ctx, snapshot); err != nil {
		return nil, err
	}
	tables := wire.Tables{Answer: answerOf(snapshot, nil), Results: []wire.TableSummary{}, Problems: problemsOf(snapshot)}
	for _, table := range snapshot.Engine().Catalog().Tables {
		tables.Results = append(tables.Results, summaryOf(snapshot, table))
	}
	tables.OtherFiles, tables.SourceNotes = len(snapshot.OtherFiles()), sourceNotes(snapshot.Engine())
	return &tables, nil
}

func listOtherFiles(_ context.Context, snapshot Snapshot, _ params) (*wire.Files, error) {
	files := wire.Files{Answer: answerOf(snapshot, nil), Results: []wire.File{}}
	for _, file := range snapshot.OtherFiles() {
		files.Results = append(files.Results, wire.File{Site: file.Site, Source: file.Source, File: file.Table})
	}
	return &files, nil
}

func summaryOf(snapshot Snapshot, table *catalog.Table) wire.TableSummary {
	names := make([]string, len(table.Columns))
	for i := range table.Columns {
		names[i] = table.Columns[i].Name
	}
	return wire.TableSummary{
		Table: wire.Table(table.ID), Rows: table.Rows, RowsWithheld: table.RowsWithheld(), Columns: names,
		Stale: snapshot.Stale(table.ID), Contact: snapshot.Contact(table.ID), Family: familyOf(snapshot, table.ID), Role: roleOf(snapshot, table.ID),
		Note: noteOf(snapshot.Engine().NoteOn(knowledge.TablePlace(table.ID))), Workbook: workbookOf(snapshot, table.ID),
	}
}

func workbookOf(snapshot Snapshot, id catalog.TableID) string {
	if table, found := snapshot.Engine().Catalog().FindTable(id); found {
		if plain := snapshot.Engine().Names().Plain(table); plain != id.Table {
			return plain
		}
	}
	return ""
}

func roleOf(snapshot Snapshot, table catalog.TableID) *wire.Role {
	found := snapshot.Engine().RoleOf(table)
	if found.Text == "" {
		return nil
	}
	return &wire.Role{Kind: found.Kind, Of: (*wire.Table)(found.Of), Verdict: found.Verdict, Text: found.Text}
}

func columnOf(id catalog.ColumnID) wire.Column {
	return wire.Column{Site: id.Site, Source: id.Source, Table: id.Table, Column: id.Column}
}
