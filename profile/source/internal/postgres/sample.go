package postgres

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
)

const (
	// Rows of one page resemble each other, so a sample draws on pageShare of the pages, up to enoughPages,
	// even if fewer would hold the rows that are wanted.
	pageShare   = 0.01
	enoughPages = 256
	// minRandomPages makes up for the strata that TABLESAMPLE lacks.
	minRandomPages = 100
	// maxCounterError is the factor by which the server's count of rows may differ from the sample's, and be believed.
	maxCounterError = 1.5
)

// layoutQuery sizes a table with its parts. Ranges of pages need version 14, one file, and the right to read ctid.
const layoutQuery = `
WITH RECURSIVE root AS (
	SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
	WHERE n.nspname = $1 AND c.relname = $2
), tree(part) AS (
	SELECT oid FROM root UNION SELECT inhrelid FROM tree JOIN pg_catalog.pg_inherits ON inhparent = part
		JOIN pg_catalog.pg_class child ON child.oid = inhrelid AND child.relispartition
)
SELECT json_build_object(
	'stored', bool_and(relkind = 'p' OR relkind IN ('r', 'm') AND amname = 'heap'),
	'pages', sum(pg_relation_size(part) / current_setting('block_size')::int8),
	'ranges', count(*) = 1 AND bool_and(has_table_privilege(part, 'SELECT')) AND current_setting('server_version_num')::int >= 140000,
	'counter', CASE WHEN NOT bool_or(row_security_active(part)) AND NOT pg_is_in_recovery() AND current_setting('track_counts')::bool
		THEN sum(pg_stat_get_live_tuples(part)) FILTER (WHERE relkind <> 'p') END)
FROM tree JOIN pg_catalog.pg_class c ON c.oid = part LEFT JOIN pg_catalog.pg_am a ON a.oid = relam`

type layout struct {
	Stored, Ranges bool
	Pages          uint64
	Counter        float64 // the server's running count of rows, or zero
}

// Sample reads some whole pages, counts their rows, and emits a random choice of them.
func (s *session) Sample(ctx context.Context, name string, options source.SampleOptions, rows *relational.Writer) (sample source.Sample, err error) {
	err = s.transact(ctx, func() error {
		statement, schema, err := s.describe(ctx, name)
		if err != nil {
			return err
		}
		var table layout
		namespace, relation := source.SplitName(name)
		if err := s.ask(ctx, &table, layoutQuery, namespace, relation); err != nil {
			return err
		}
		// Pages cannot be drawn from the subquery that leaves out excluded partitions.
		if !table.Stored || len(statement.Columns) == 0 || strings.HasPrefix(statement.From, "(") {
			return source.ErrNoSample
		}
		if sample.Schema = schema; table.Pages == 0 {
			return nil
		}
		query, share := table.sampleQuery(statement, options)
		rows.Start(statement.Columns)
		found, err := s.draw(ctx, query, options.Seed, rows)
		sample.TableRows, sample.Estimated = table.rows(found, share), share < 1
		return err
	})
	return sample, err
}

// sampleQuery returns a query whose last column counts the rows of the pages that it reads, and those pages' share.
func (l layout) sampleQuery(statement relational.Select, options source.SampleOptions) (query string, share float64) {
	all := float64(l.Pages)
	pages := max(min(all*pageShare, enoughPages), all*float64(options.Rows)/float64(max(options.KnownRows, 1)))
	if l.Ranges {
		pages = math.Floor(min(max(pages, relational.MinStrata), all))
		statement.From = pageRanges(statement, relational.Spread(l.Pages, uint64(pages), 1, options.Seed))
	} else {
		pages = min(max(pages, minRandomPages), all)
		statement.From += fmt.Sprintf(" TABLESAMPLE SYSTEM (%g) REPEATABLE (%d)", 100*pages/all, uint32(options.Seed))
	}
	statement.Columns = append(slices.Clip(statement.Columns), relational.Column{Expression: "count(*) OVER ()"})
	return fmt.Sprintf("%s ORDER BY random() LIMIT %d", statement.SQL(), options.Rows), pages / all
}

// pageRanges returns SQL for the rows of some pages. OFFSET keeps the planner from making a join over the whole table of it.
func pageRanges(statement relational.Select, pages []uint64) string {
	numbers := make([]string, len(pages))
	for i, page := range pages {
		numbers[i] = strconv.FormatUint(page, 10)
	}
	return fmt.Sprintf(`(SELECT picked.* FROM unnest('{%s}'::int8[]) AS page(number), LATERAL (
		SELECT stored.* FROM %s AS stored WHERE stored.ctid >= ('(' || page.number || ',0)')::tid AND stored.ctid <= ('(' || page.number || ',65535)')::tid OFFSET 0
	) AS picked) AS sampled`, strings.Join(numbers, ","), statement.From)
}

// draw runs a sampleQuery, and returns its count.
func (s *session) draw(ctx context.Context, query string, seed uint64, rows *relational.Writer) (found int64, err error) {
	prepare := fmt.Sprintf("SET LOCAL enable_seqscan = off; SET LOCAL enable_tidscan = on; SELECT setseed(%g)", float64(uint32(seed))/math.MaxUint32)
	if err := s.conn.Exec(ctx, prepare).Close(); err != nil {
		return 0, err
	}
	result := s.conn.ExecParams(ctx, query, nil, nil, nil, nil)
	for result.NextRow() {
		values := result.Values()
		last := len(values) - 1
		if found, err = strconv.ParseInt(string(values[last]), 10, 64); err != nil {
			return 0, err
		}
		if err := rows.Row(values[:last]); err != nil {
			return 0, err // closing the result would drain it; the session is closed instead
		}
	}
	_, err = result.Close()
	return found, err
}

// rows prefers the server's counter, which is the more exact, unless the sample shows that it was reset or is behind.
func (l layout) rows(found int64, share float64) int64 {
	estimate := float64(found) / share
	if share < 1 && l.Counter <= estimate*maxCounterError && estimate <= l.Counter*maxCounterError {
		estimate = l.Counter
	}
	return int64(math.Round(estimate))
}
