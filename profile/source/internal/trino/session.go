package trino

import (
	"context"
	"database/sql"
	"slices"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

type session struct {
	target
	db    *sql.DB
	polls *pollTracker
	views bool
}

// stream passes each row of a query as text, which is valid until row returns.
func (s *session) stream(ctx context.Context, query string, row func([][]byte) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result, err := s.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer func() { cancel(); _ = result.Close() }()
	names, err := result.Columns()
	if err != nil {
		return err
	}
	cells, targets := make([][]byte, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = (*cell)(&cells[i])
	}
	for result.Next() {
		if err := result.Scan(targets...); err != nil {
			return err
		}
		if err := row(cells); err != nil {
			return err
		}
	}
	if err := result.Err(); err != nil {
		return err
	}
	s.polls.finished()
	return nil
}

// ask returns a small result whole.
func (s *session) ask(ctx context.Context, query string) (rows relational.Rows, err error) {
	err = s.stream(ctx, query, rows.Add)
	return rows, err
}

func (s *session) List(ctx context.Context) (listing source.Listing, err error) {
	scope := "table_schema <> 'information_schema'"
	if s.schema != "" {
		scope = "table_schema = " + quote.Text(s.schema)
	}
	rows, err := s.ask(ctx, "SELECT table_schema, table_name, table_type FROM "+quote.Name(s.catalog)+".information_schema.tables WHERE "+scope)
	if err == nil && len(rows) == 0 && s.schema != "" {
		return listing, s.checkSchema(ctx)
	}
	for _, row := range rows {
		if s.views || row[2] != "VIEW" {
			listing.Tables = append(listing.Tables, source.Table{Name: source.JoinName(row[0], row[1])})
		}
	}
	return listing, err
}

// checkSchema tells a misspelled schema from an empty one.
func (s *session) checkSchema(ctx context.Context) error {
	schemas, err := s.ask(ctx, "SHOW SCHEMAS FROM "+quote.Name(s.catalog))
	if err == nil && !slices.ContainsFunc(schemas, func(row []string) bool { return row[0] == s.schema }) {
		return errNoSchema
	}
	return err
}

func (s *session) describe(ctx context.Context, relation string) (relational.Select, error) {
	statement := relational.Select{From: relation}
	columns, err := s.ask(ctx, "SHOW COLUMNS FROM "+statement.From) // name, type, extra, comment
	if err == nil && len(columns) == 0 {
		err = relational.ErrDenied
	}
	for _, column := range columns {
		statement.Columns = append(statement.Columns, columnOf(column[0], column[1], column[3]))
	}
	return statement, err
}

// Select leaves filters to the reader.
func (s *session) Select(ctx context.Context, name string, selection source.Selection, rows *relational.Writer) error {
	namespace, table := source.SplitName(name)
	statement, err := s.describe(ctx, quote.Name(s.catalog, namespace, table))
	if err == nil {
		statement, _, err = statement.Narrow(selection, nil)
	}
	if err != nil {
		return err
	}
	rows.Start(statement.Columns)
	return s.stream(ctx, statement.SQL(), rows.Row)
}

func (s *session) Scan(ctx context.Context, name string, rows *relational.Writer) (schema source.Schema, err error) {
	namespace, table := source.SplitName(name)
	statement, err := s.describe(ctx, quote.Name(s.catalog, namespace, table))
	if err != nil {
		return schema, err
	}
	schema.Columns = statement.Described()
	comments, err := s.ask(ctx, "SELECT comment FROM system.metadata.table_comments WHERE catalog_name = "+quote.Text(s.catalog)+
		" AND schema_name = "+quote.Text(namespace)+" AND table_name = "+quote.Text(table))
	if err != nil {
		schema.Warnings = append(schema.Warnings, "the table's comment was not read; let the user read system.metadata.table_comments")
	} else if len(comments) > 0 {
		schema.Comment = comments[0][0]
	}
	rows.Start(statement.Columns)
	return schema, s.stream(ctx, statement.SQL(), rows.Row)
}

// Ping does nothing, since each HTTP request gets its own connection.
func (*session) Ping(context.Context) error { return nil }

func (s *session) Close() {
	_ = s.db.Close()
	s.polls.close()
}
