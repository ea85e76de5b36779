package mcp

import (
	"context"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aurum/agent/client"
	"aurum/agent/wire"
)

const maxDescribedJoins = 20

func describeTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "describe", Title: "Describe a table",
		Description: `Gives a table's columns with their types, counts and notes, and the keys by which it joins other tables, or itself, directly.
Use its exact column names in SQL. A join on a column that is not unique repeats rows, and one on a column with nulls drops rows.
Types are found from values, so an integer may be stored as text. For the SQL of a join, call join_paths.`,
		InputSchema: arguments(map[string]*jsonschema.Schema{
			"table":  textArgument("The table's full name, or any unambiguous ending."),
			"offset": {Type: "integer", Description: "How many columns to skip, to read on in a wide table.", Minimum: new(0.0)},
		}, "table"),
	}
}

type describeInput struct {
	Table  string `json:"table"`
	Offset int    `json:"offset"`
}

type description struct {
	caveats
	Table      string     `json:"table"`
	Rows       *int64     `json:"rows,omitempty" jsonschema:"absent if its site withholds it"`
	Role       string     `json:"role,omitempty" jsonschema:"prefer an original or a certified table to a copy, a summary or a deprecated one"`
	Doubts     []string   `json:"doubts,omitempty" jsonschema:"about how it was read"`
	LeftOut    []string   `json:"left_out,omitempty" jsonschema:"rows of its file that were not read as data"`
	Stale      bool       `json:"stale,omitempty"`
	Contact    string     `json:"contact,omitempty" jsonschema:"whom to ask for access"`
	Comment    string     `json:"comment,omitempty"`
	Note       *note      `json:"note,omitempty"`
	SourceNote *note      `json:"source_note,omitempty"`
	Columns    []column   `json:"columns"`
	UniqueKeys [][]string `json:"unique_keys,omitempty" jsonschema:"sets of columns that the source declares unique, besides the primary key"`
	Joins      []hop      `json:"joins,omitempty" jsonschema:"given with the first columns only"`
}

type column struct {
	Name       string          `json:"name"`
	Type       string          `json:"type"`
	PrimaryKey bool            `json:"primary_key,omitempty"`
	Withheld   bool            `json:"withheld,omitempty" jsonschema:"its site shares only the name and type"`
	Unique     *bool           `json:"unique,omitempty"`
	Nulls      *int64          `json:"nulls,omitempty"`
	Distinct   *int64          `json:"distinct,omitempty"`
	Range      string          `json:"range,omitempty"`
	Top        []wire.Frequent `json:"top,omitempty" jsonschema:"the commonest values, if the source allows it"`
	Forms      []string        `json:"forms,omitempty" jsonschema:"kinds and patterns of value, where A is a letter and 9 a digit"`
	Comment    string          `json:"comment,omitempty"`
	Note       *note           `json:"note,omitempty"`
}

type note struct {
	Text  string   `json:"text,omitempty"`
	Owner string   `json:"owner,omitempty"`
	Tags  []string `json:"tags,omitempty"`
}

func (s *server) describe(ctx context.Context, in describeInput) (*description, error) {
	found, err := s.agent.DescribeForAssistant(ctx, in.Table)
	if err != nil {
		return nil, err
	}
	name, width := found.Table.FullName(), len(found.Results)
	joins := &wire.Joins{Answer: wire.Done()}
	switch {
	case in.Offset == 0:
		if joins, err = s.agent.Joins(ctx, name, false, client.Page{Limit: maxDescribedJoins}); err != nil {
			return nil, err
		}
	case in.Offset >= width:
		return nil, fmt.Errorf("offset %d is past the %d columns of %s", in.Offset, width, name)
	}
	d := &description{
		caveats: caveatsOf(found.Answer, joins.Answer), Table: name, Doubts: found.Doubts, Contact: found.Table.Contact,
		Comment: clip(found.Comment), Note: noteOf(found.Table.Note), SourceNote: noteOf(found.SourceNote),
		Columns: leading(found.Results[in.Offset:], maxResults, columnOf), UniqueKeys: found.UniqueKeys,
		Joins: leading(joins.Results, maxDescribedJoins, func(join wire.Join) hop { return hopOf(join.Hop) }),
	}
	for _, left := range found.LeftOut {
		d.LeftOut = append(d.LeftOut, left.Text)
	}
	if !found.Table.RowsWithheld {
		d.Rows = &found.Table.Rows
	}
	if found.Table.Role != nil {
		d.Role = found.Table.Role.Text
	}
	d.Stale = d.markStale(found.Table.Stale)
	if next := in.Offset + len(d.Columns); next < width {
		d.cut("these are columns %d to %d of %d. Call again with offset=%d.", in.Offset+1, next, width, next)
	}
	if joins.Truncated || len(d.Joins) < len(joins.Results) {
		d.cut("the table has more joins than these %d. Ask join_paths about a particular table.", len(d.Joins))
	}
	return d, nil
}

func columnOf(found wire.ColumnProfile) column {
	c := column{
		Name: found.Column.Column, Type: found.Type, PrimaryKey: found.PrimaryKey, Withheld: found.Withheld,
		Comment: clip(found.Comment), Note: noteOf(found.Note),
	}
	if !found.Withheld {
		c.Unique, c.Nulls, c.Distinct = &found.Unique, &found.Nulls, &found.Distinct
	}
	if c.Top = found.Top; found.Range != nil {
		c.Range = found.Range.Text
	}
	if c.Note == nil && len(found.Inherited) > 0 {
		c.Note = noteOf(&found.Inherited[0].Note)
	}
	for _, shape := range found.Shapes {
		c.Forms = append(c.Forms, fmt.Sprintf("%s (%d%% of %s)", shape.Shape, shape.Percent, found.SharesOf))
	}
	for _, pattern := range found.Patterns {
		c.Forms = append(c.Forms, fmt.Sprintf("%s (%d%% of %s)", pattern.Pattern, pattern.Percent, found.SharesOf))
	}
	return c
}

func noteOf(found *wire.Note) *note {
	if found == nil {
		return nil
	}
	return &note{clip(found.Text), clip(found.Owner), found.Tags}
}
