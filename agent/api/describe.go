package api

import (
	"context"
	"slices"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/profile/source/quote"
	"aurum/query"
	"aurum/query/joinsql"
)

// Audience is who is shown a profile.
type Audience struct {
	Caller auth.Caller
	// Assistant says that what the caller is shown goes to a model.
	Assistant bool
}

// Profile is a table's signature, with what only its own site knows.
type Profile struct {
	*catalog.Table
	// Figures holds, by column, as much as the audience may see.
	Figures map[string]*catalog.Figures
	ReadAt  time.Time
}

func describeTable(ctx context.Context, snapshot Snapshot, values params) (*wire.Description, error) {
	number, err := snapshot.Engine().Names().Table(values.Get("table"))
	if err != nil {
		if place, other := snapshot.Engine().Place(values.Get("table")); other == nil && place.Column == "" && snapshot.Engine().Views().Of(place.TableID()) != nil {
			return nil, refuse(wire.CodeName, "%s is a view whose rows are not read: see its lineage and impact", place.FullName())
		}
		return nil, err
	}
	table, err := snapshot.Describe(number, Audience{auth.From(ctx), values.Bool("assistant")})
	if err != nil {
		return nil, err
	}
	description := wire.Description{
		Answer: answerOf(snapshot, nil), Table: summaryOf(snapshot, table.Table), Comment: table.Comment, SQLName: quote.Name(table.ID.String()),
		Results: make([]wire.ColumnProfile, len(table.Columns)), UniqueKeys: table.UniqueKeys,
		StaleReason: snapshot.WhyStale(table.ID), Doubts: snapshot.Doubts(table.ID),
	}
	if place := snapshot.Place(table.ID); place.Kind == joinsql.InFiles {
		description.LeftOut, description.AsOne = leftOutOf(place.Storage.LeftOut), asOne(snapshot, table.ID)
	}
	if !table.ReadAt.IsZero() {
		description.ReadAt = &table.ReadAt
	}
	for i := range table.Columns {
		description.Results[i] = profileOf(table.Table, &table.Columns[i], table.Figures[table.Columns[i].Name])
	}
	noteDescription(snapshot.Engine(), &description)
	return &description, nil
}

func profileOf(table *catalog.Table, column *catalog.Column, figures *catalog.Figures) wire.ColumnProfile {
	profile := wire.ColumnProfile{
		Column: columnOf(catalog.ColumnID{TableID: table.ID, Column: column.Name}),
		Type:   string(column.Type), Rows: table.Rows, Nulls: column.Nulls, Distinct: column.Stored(),
		NullsText: query.Percent(float64(column.Nulls) / float64(max(table.Rows, 1))),
		Unique:    column.Unique(), PrimaryKey: slices.Contains(table.PrimaryKey, column.Name),
		Quantiles: column.Quantiles, Comment: column.Comment, Withheld: column.Withheld,
	}
	if column.Withheld {
		profile.NullsText = "withheld"
	}
	if shown, known := query.RangeOf(column, figures); known {
		profile.Range = &wire.Range{Min: shown.Min, Max: shown.Max, Median: shown.Median, Text: shown.Text}
		profile.Min, profile.Max, profile.Median = shown.Values[0], shown.Values[1], shown.Values[2]
	}
	patterns, shapes, sharesOf := column.Patterns, column.Shapes, "distinct values"
	if figures != nil {
		patterns, shapes, sharesOf = figures.Patterns, figures.Shapes, "rows"
		addFigures(&profile, column.Type, figures)
	}
	for _, pattern := range patterns {
		profile.Patterns, profile.SharesOf = append(profile.Patterns, wire.Pattern{Pattern: pattern.Label, Percent: int(pattern.Percent)}), sharesOf
	}
	for _, shape := range shapes {
		profile.Shapes, profile.SharesOf = append(profile.Shapes, wire.Shape{Shape: shape.Label, Percent: int(shape.Percent)}), sharesOf
	}
	return profile
}

func addFigures(profile *wire.ColumnProfile, columnType catalog.Type, figures *catalog.Figures) {
	if figures.Quantiles != nil {
		profile.Quantiles, profile.Sampled = figures.Quantiles, figures.Sampled
	}
	for _, bin := range figures.Histogram {
		profile.Histogram = append(profile.Histogram, wire.Bin{From: bin.From, To: bin.To, Rows: bin.Rows, Text: query.BinText(columnType, bin, figures.Sampled)})
	}
	for _, value := range figures.Top {
		profile.Top = append(profile.Top, wire.Frequent(value))
	}
}

// maxDoubtWarnings bounds what an answer says of the tables that it leans on. Describe has all of it.
const maxDoubtWarnings = 5

// doubtWarnings says what is unsure about how some tables were read.
func doubtWarnings(snapshot Snapshot, tables []catalog.TableID) (warnings []string) {
	seen := map[catalog.TableID]bool{}
	for _, table := range tables {
		if seen[table] || len(warnings) == maxDoubtWarnings {
			continue
		}
		seen[table] = true
		if doubts := snapshot.Doubts(table); len(doubts) > 0 {
			warnings = append(warnings, table.String()+": "+strings.Join(doubts, "; "))
		}
	}
	return warnings
}
