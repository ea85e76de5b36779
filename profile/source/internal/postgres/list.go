package postgres

import (
	"context"
	"strconv"

	"aurum/profile/source"
)

// listQuery gives each table a version: its definition, and the file, size and write counters of each of its parts.
// There is none where those can miss a change: views, foreign parts, row security, standbys, and track_counts off.
// Asking for a size waits for exclusive locks, so a table under one has no size and no version.
const listQuery = `
WITH RECURSIVE listed AS (
	SELECT c.oid, n.nspname, c.relname, c.relnamespace, c.relrowsecurity, c.relkind
	FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
	WHERE (c.relkind IN ('r', 'p', 'm') OR $1::bool AND c.relkind IN ('v', 'f')) AND NOT c.relispartition
		AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
), tree(root, part) AS (
	SELECT oid, oid FROM listed
	UNION SELECT root, inhrelid FROM tree JOIN pg_catalog.pg_inherits ON inhparent = part
		JOIN pg_catalog.pg_class child ON child.oid = inhrelid AND child.relispartition
), parts AS MATERIALIZED (
	SELECT root, part, relfilenode, CASE WHEN relkind IN ('r', 'p', 'm') AND part NOT IN (
		SELECT relation FROM pg_catalog.pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL
	) THEN pg_relation_size(part) END AS bytes
	FROM tree JOIN pg_catalog.pg_class ON oid = part
), contents AS (
	SELECT root, sum(bytes) AS bytes, bool_and(bytes IS NOT NULL) AS counted,
		string_agg(concat_ws(' ', part, part::regclass, relfilenode, bytes, pg_stat_get_tuples_inserted(part),
			pg_stat_get_tuples_updated(part), pg_stat_get_tuples_deleted(part)), ',' ORDER BY part) AS writes
	FROM parts GROUP BY root
)
SELECT json_agg(json_build_object('schema', nspname, 'name', relname, 'partitioned', relkind = 'p', 'bytes', bytes, 'evidence',
	CASE WHEN counted AND NOT relrowsecurity AND NOT pg_is_in_recovery() AND current_setting('track_counts')::bool THEN encode(sha256(convert_to(ROW(
		writes,
		EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = l.oid),
		(SELECT pg_stat_get_db_stat_reset_time(oid) FROM pg_catalog.pg_database WHERE datname = current_database()),
		has_schema_privilege(relnamespace, 'USAGE'),
		ARRAY(SELECT ROW(attnum, attname, atttypid, atttypmod, has_column_privilege(attrelid, attnum, 'SELECT'),
				ARRAY(SELECT enumlabel FROM pg_catalog.pg_enum WHERE enumtypid = atttypid ORDER BY oid))::text
			FROM pg_catalog.pg_attribute WHERE attrelid = l.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
		ARRAY(SELECT ROW(objsubid, description)::text FROM pg_catalog.pg_description
			WHERE objoid = l.oid AND classoid = 'pg_catalog.pg_class'::regclass ORDER BY objsubid),
		ARRAY(SELECT ROW(conkey, confrelid::regclass,
				ARRAY(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey) ORDER BY attnum))::text
			FROM pg_catalog.pg_constraint k WHERE conrelid = l.oid AND contype IN ('p', 'f') ORDER BY k.oid),
		(` + uniqueKeysQuery + `l.oid)
	)::text, 'UTF8')), 'base64') END))
FROM listed l JOIN contents ON root = l.oid`

func (s *session) List(ctx context.Context) (listing source.Listing, err error) {
	var tables []struct {
		Schema, Name, Evidence string
		Bytes                  int64
		Partitioned            bool
	}
	err = s.transact(ctx, func() error { return s.ask(ctx, &tables, listQuery, strconv.FormatBool(s.views)) })
	for _, table := range tables {
		listing.Tables = append(listing.Tables, source.Table{
			Name: source.JoinName(table.Schema, table.Name), Version: table.Evidence, Bytes: table.Bytes, Partitioned: table.Partitioned,
		})
	}
	return listing, err
}
