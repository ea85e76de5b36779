package relational

import (
	"context"
	"fmt"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/quote"
)

// JoiningSession is a session of a database that can run a join.
type JoiningSession interface {
	Join(ctx context.Context, join source.Join, rows *Writer) error
}

// Join implements source.Joiner.
func (d *database) Join(ctx context.Context, join source.Join, emit source.Emit) error {
	return d.read(ctx, emit, func(ctx context.Context, session Session, rows *Writer) error {
		joiner, able := session.(JoiningSession)
		if !able {
			return source.ErrNoJoin
		}
		rows.selecting = true
		return joiner.Join(ctx, join, rows)
	})
}

// StartJoin returns a join's statement, and sets the columns of its rows. Each table is read as describe says that it
// is read alone, so a join sees the same rows and spellings as a scan.
func StartJoin(join source.Join, rows *Writer, quoteName func(...string) string, describe func(source.JoinedTable) (Select, error)) (string, error) {
	tables, relations := make([]Select, len(join.Tables)), make([]string, len(join.Tables))
	for i, table := range join.Tables {
		var err error
		if tables[i], err = describe(table); err != nil {
			return "", err
		}
		if !tables[i].Has(table.Columns) {
			return "", source.ErrNoColumn
		}
		relations[i] = "(SELECT " + quote.List(table.Columns, quoteName) + " FROM " + tables[i].From + ")"
	}
	from, err := join.From(relations)
	if err != nil {
		return "", err
	}
	statement := Select{From: from}
	for _, selected := range join.Selected {
		column, _ := tables[selected.Table].Column(selected.Name)
		column.Expression = column.Of(selected.Reference, quoteName)
		statement.Columns = append(statement.Columns, column)
	}
	if len(join.Selected) == 0 {
		statement.Columns = []Column{{Expression: "count(*)", Spelling: Number}}
	}
	rows.Start(statement.Columns)
	if join.Limit > 0 {
		return fmt.Sprint(statement.SQL(), " LIMIT ", join.Limit), nil
	}
	return statement.SQL(), nil
}

// Of returns the column's expression with a reference in place of its name, before which nothing stands in quotes.
func (c Column) Of(reference string, quoteName func(...string) string) string {
	return strings.Replace(c.Expression, quoteName(c.Name), reference, 1)
}
