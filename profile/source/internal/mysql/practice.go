package mysql

import (
	"context"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
)

const errNoDigests relational.SafeError = "the server keeps no digests of statements: turn on performance_schema, and let the role read it"

// Views implements source.Definer.
func (s *session) Views(ctx context.Context) (views []source.View, _ error) {
	rows, err := s.ask(ctx, "SELECT TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION FROM information_schema.VIEWS WHERE "+s.scope("TABLE_SCHEMA"))
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	columns, err := s.ask(ctx, "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM information_schema.COLUMNS WHERE "+s.scope("TABLE_SCHEMA")+" ORDER BY ORDINAL_POSITION")
	byTable := map[tableID][]string{}
	for _, row := range columns {
		byTable[tableID{row[0], row[1]}] = append(byTable[tableID{row[0], row[1]}], row[2])
	}
	for _, row := range rows {
		views = append(views, source.View{Name: s.nameOf(row[0], row[1]), Dialect: "mysql", SQL: row[2], Columns: byTable[tableID{row[0], row[1]}], Schema: s.database})
	}
	return views, err
}

// Statements implements source.Recorder. A digest has no literals.
func (s *session) Statements(ctx context.Context) (statements []string, _ error) {
	enabled, err := s.ask(ctx, "SELECT @@performance_schema + 0")
	if err != nil {
		return nil, err
	} else if len(enabled) == 0 || enabled[0][0] != "1" {
		return nil, errNoDigests
	}
	rows, err := s.ask(ctx, "SELECT DIGEST_TEXT FROM performance_schema.events_statements_summary_by_digest WHERE COUNT_STAR > SUM_ERRORS AND (SCHEMA_NAME IS NULL OR "+s.scope("SCHEMA_NAME")+")")
	for _, row := range rows {
		statements = append(statements, row[0])
	}
	return statements, err
}
