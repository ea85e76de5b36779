package postgres

import (
	"context"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
)

// viewsQuery leaves out the views that extensions bring.
const viewsQuery = `
SELECT json_agg(json_build_object('schema', nspname, 'name', relname, 'materialized', relkind = 'm', 'sql', pg_catalog.pg_get_viewdef(c.oid),
	'columns', ARRAY(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)))
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE relkind IN ('v', 'm') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
	AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = 'pg_catalog.pg_class'::regclass AND objid = c.oid AND deptype = 'e')`

// Views implements source.Definer.
func (s *session) Views(ctx context.Context) (views []source.View, _ error) {
	var found []struct {
		Schema, Name, SQL string
		Materialized      bool
		Columns           []string
	}
	err := s.transact(ctx, func() error {
		// With this path every table is written with its schema.
		if err := s.conn.Exec(ctx, "SET LOCAL search_path = pg_catalog").Close(); err != nil {
			return err
		}
		return s.ask(ctx, &found, viewsQuery)
	})
	for _, view := range found {
		views = append(views, source.View{Name: source.JoinName(view.Schema, view.Name), Dialect: "postgres", SQL: view.SQL, Columns: view.Columns, Materialized: view.Materialized})
	}
	return views, err
}

const (
	errNoStatistics     relational.SafeError = "the database has no pg_stat_statements: add it to shared_preload_libraries, and run CREATE EXTENSION pg_stat_statements"
	errHiddenStatements relational.SafeError = "the role may not see other roles' statements: grant it pg_read_all_stats"
)

// Statements implements source.Recorder.
func (s *session) Statements(ctx context.Context) (statements []string, _ error) {
	err := s.transact(ctx, func() error {
		var extension struct {
			Schema string
			MaySee bool
		}
		err := s.ask(ctx, &extension, `SELECT json_build_object('schema', extnamespace::regnamespace::text, 'maysee', pg_has_role('pg_read_all_stats', 'USAGE'))
			FROM pg_catalog.pg_extension WHERE extname = 'pg_stat_statements'`)
		switch {
		case err != nil:
			return err
		case extension.Schema == "":
			return errNoStatistics
		case !extension.MaySee:
			return errHiddenStatements
		}
		return s.ask(ctx, &statements, `SELECT json_agg(DISTINCT query) FROM `+extension.Schema+`.pg_stat_statements
			WHERE dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())`)
	})
	return statements, err
}
