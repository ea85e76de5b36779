package api

import (
	"context"
	"slices"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/profile/source/quote"
	"aurum/query"
	"aurum/query/knowledge"
)

func listTables(_ context.Context, snapshot Snapshot, _ params) (*wire.Tables, error) {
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

func describeTable(_ context.Context, snapshot Snapshot, values params) (*wire.Description, error) {
	number, err := snapshot.Engine().Names().Table(values.Get("table"))
	if err != nil {
		return nil, err
	}
	table, err := snapshot.Describe(number)
	if err != nil {
		return nil, err
	}
	description := wire.Description{
		Answer: answerOf(snapshot, nil), Table: summaryOf(snapshot, table), Comment: table.Comment, SQLName: quote.Name(table.ID.String()),
		Results: make([]wire.ColumnProfile, len(table.Columns)), UniqueKeys: table.UniqueKeys,
	}
	for i := range table.Columns {
		description.Results[i] = profileOf(table, &table.Columns[i])
	}
	noteDescription(snapshot.Engine(), &description)
	return &description, nil
}

func summaryOf(snapshot Snapshot, table *catalog.Table) wire.TableSummary {
	names := make([]string, len(table.Columns))
	for i := range table.Columns {
		names[i] = table.Columns[i].Name
	}
	return wire.TableSummary{
		Table: wire.Table(table.ID), Rows: table.Rows, Columns: names,
		Stale: snapshot.Stale(table.ID), Contact: snapshot.Contact(table.ID), Family: familyOf(snapshot, table.ID), Role: roleOf(snapshot, table.ID),
		Note: noteOf(snapshot.Engine().NoteOn(knowledge.TablePlace(table.ID))),
	}
}

func roleOf(snapshot Snapshot, table catalog.TableID) *wire.Role {
	found := snapshot.Engine().RoleOf(table)
	if found.Text == "" {
		return nil
	}
	return &wire.Role{Kind: found.Kind, Of: (*wire.Table)(found.Of), Verdict: found.Verdict, Text: found.Text}
}

func profileOf(table *catalog.Table, column *catalog.Column) wire.ColumnProfile {
	profile := wire.ColumnProfile{
		Column: columnOf(catalog.ColumnID{TableID: table.ID, Column: column.Name}),
		Type:   string(column.Type), Rows: table.Rows, Nulls: column.Nulls, Distinct: column.Stored(),
		NullsText:  query.Percent(float64(column.Nulls) / float64(max(table.Rows, 1))),
		Unique:     column.Unique(),
		PrimaryKey: slices.Contains(table.PrimaryKey, column.Name),
		Quantiles:  column.Quantiles, Comment: column.Comment, Withheld: column.Withheld,
	}
	for _, pattern := range column.Patterns {
		profile.Patterns = append(profile.Patterns, wire.Pattern{Pattern: pattern.Label, Percent: int(pattern.Percent)})
	}
	for _, shape := range column.Shapes {
		profile.Shapes = append(profile.Shapes, wire.Shape{Shape: shape.Label, Percent: int(shape.Percent)})
	}
	return profile
}

func columnOf(id catalog.ColumnID) wire.Column {
	return wire.Column{Site: id.Site, Source: id.Source, Table: id.Table, Column: id.Column}
}
