package bench

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// pathPeerSettings spare each query its planning, compiling, workers and spills.
const pathPeerSettings = `SET plan_cache_mode = force_generic_plan; SET jit = off; SET max_parallel_workers_per_gather = 0;
	SET random_page_cost = 1.1; SET work_mem = '256MB'; SET maintenance_work_mem = '1GB'`

// pathPeer is the graph in a database of its own, with each edge in both directions.
type pathPeer struct {
	admin, conn *pgx.Conn
	database    string
}

func loadPathPeer(ctx context.Context, url string, graph *pathGraph) (*pathPeer, error) {
	admin, err := pgx.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	p := &pathPeer{admin: admin, database: "aurumbench_paths_" + strings.ToLower(rand.Text())}
	if err := p.load(ctx, graph); err != nil {
		p.drop(ctx)
		return nil, err
	}
	return p, nil
}

func (p *pathPeer) load(ctx context.Context, graph *pathGraph) (err error) {
	if _, err := p.admin.Exec(ctx, "CREATE DATABASE "+p.database); err != nil {
		return err
	}
	config := p.admin.Config()
	config.Database = p.database
	if p.conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return err
	}
	if _, err := p.conn.Exec(ctx, pathPeerSettings+`; BEGIN;
		CREATE UNLOGGED TABLE edges (src int NOT NULL, dst int NOT NULL, src_table int NOT NULL, dst_table int NOT NULL)`); err != nil {
		return err
	}
	rows, feed := io.Pipe()
	defer func() { _ = rows.Close() }()
	go func() { feed.CloseWithError(writePathRows(feed, graph)) }()
	if _, err := p.conn.PgConn().CopyFrom(ctx, rows, "COPY edges FROM STDIN (FORMAT binary, FREEZE)"); err != nil {
		return err
	}
	for _, statement := range []string{
		"COMMIT",
		"CREATE INDEX ON edges (src) INCLUDE (dst, src_table, dst_table)",
		"CREATE INDEX ON edges (src_table) INCLUDE (src, dst, dst_table)",
		"VACUUM ANALYZE edges",
	} {
		if _, err := p.conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// writePathRows writes COPY's binary format, in the order of both indexes.
func writePathRows(w io.Writer, graph *pathGraph) error {
	directed := make([]uint64, 0, 2*len(graph.pairs))
	for _, pair := range graph.pairs {
		directed = append(directed, pair, bits.RotateLeft64(pair, 32))
	}
	slices.Sort(directed)
	out := bufio.NewWriterSize(w, 1<<16) // it keeps its first error for Flush
	_, _ = out.WriteString("PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00")
	var row []byte
	for _, pair := range directed {
		src, dst := uint32(pair>>32), uint32(pair)
		fields := [...]uint32{src, dst, src / pathTableWidth, dst / pathTableWidth}
		row = binary.BigEndian.AppendUint16(row[:0], uint16(len(fields)))
		for _, field := range fields {
			row = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(row, 4), field)
		}
		_, _ = out.Write(row)
	}
	_, _ = out.WriteString("\xff\xff")
	return out.Flush()
}

// drop does what it can: the figures matter more than a leftover database.
func (p *pathPeer) drop(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	if p.conn != nil {
		_ = p.conn.Close(ctx)
	}
	_, _ = p.admin.Exec(ctx, "DROP DATABASE IF EXISTS "+p.database+" WITH (FORCE)")
	_ = p.admin.Close(ctx)
}

// paths runs a statement, which the driver prepares on first use.
func (p *pathPeer) paths(ctx context.Context, statement string, pair pathEnds) ([]pathColumns, error) {
	rows, err := p.conn.Query(ctx, statement, int32(pair[0]), int32(pair[1]))
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (pathColumns, error) {
		var columns []int32
		err := row.Scan(&columns)
		path := make(pathColumns, len(columns))
		for i, column := range columns {
			path[i] = uint32(column)
		}
		return path, err
	})
}

// betterForm tries each form on a few pairs, and returns the quickest. They must find as many paths.
func (p *pathPeer) betterForm(ctx context.Context, c pathCase, ends []pathEnds) (best pathForm, _ error) {
	ends = ends[:max(1, len(ends)/10)]
	least, counts := time.Duration(math.MaxInt64), map[int]bool{}
	for range pathLeastRuns {
		for _, form := range pathForms {
			statement, found, began := form.statement(c), 0, time.Now()
			for _, pair := range ends {
				paths, err := p.paths(ctx, statement, pair)
				if err != nil {
					return best, fmt.Errorf("%s: %w", form.name, err)
				}
				found += len(paths)
			}
			if took := time.Since(began); took < least {
				best, least = form, took
			}
			counts[found] = true
		}
	}
	if len(counts) > 1 {
		return best, errors.New("the forms of the SQL query disagree")
	}
	return best, nil
}
