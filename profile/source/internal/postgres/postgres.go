// Package postgres reads PostgreSQL databases, version 12 and later.
package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
)

// Open returns the database at a postgres:// or postgresql:// URL. It does no I/O.
func Open(cfg config.Source) (source.Source, error) {
	return relational.New(relational.Driver{
		Connect: func(ctx context.Context) (relational.Session, error) { return connect(ctx, cfg) },
		Explain: explain,
	}, cfg.Limits), nil
}

type session struct {
	conn     *pgconn.PgConn
	views    bool
	excludes func(table string) bool
	timeout  time.Duration
}

func connect(ctx context.Context, cfg config.Source) (relational.Session, error) {
	// Parsing reads the password and certificate files, so it happens here and sees them renewed.
	_, rest, _ := strings.Cut(cfg.URL, "://")
	settings, err := pgconn.ParseConfig("postgres://" + rest)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, relational.SafeError("a certificate, key or service file that the URL names cannot be read")
	} else if err != nil {
		return nil, relational.ErrURL + "; also check its parameters, such as sslmode"
	}
	if err := applyLibpq(settings); err != nil {
		return nil, err
	}
	settings.RuntimeParams["application_name"] = cmp.Or(settings.RuntimeParams["application_name"], relational.ClientName)
	settings.RuntimeParams["client_encoding"] = "UTF8"
	conn, err := pgconn.ConnectConfig(ctx, settings)
	if err != nil {
		return nil, err
	}
	return &session{conn: conn, views: cfg.Views, excludes: cfg.Excludes, timeout: cfg.Timeout()}, nil
}

// transact runs work in a read-only transaction. The settings end with it, so that a pooler's other clients keep theirs.
func (s *session) transact(ctx context.Context, work func() error) error {
	begin := fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY;
		SET LOCAL statement_timeout = %[1]d; SET LOCAL lock_timeout = %[2]d;
		SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = postgres;
		SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; SET LOCAL jit = off;
		SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0`,
		min(max(s.timeout.Milliseconds(), 1), math.MaxInt32), relational.LockTimeout.Milliseconds())
	if err := s.conn.Exec(ctx, begin).Close(); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return s.conn.Exec(ctx, "ROLLBACK").Close()
}

// ask decodes the one JSON value that a query of the catalog returns. It leaves answer alone if there is none.
func (s *session) ask(ctx context.Context, answer any, query string, arguments ...string) error {
	result := s.conn.ExecParams(ctx, query, parameters(arguments), nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) == 0 || len(result.Rows[0][0]) == 0 {
		return result.Err
	}
	return json.Unmarshal(result.Rows[0][0], answer)
}

func (s *session) Scan(ctx context.Context, name string, rows *relational.Writer) (schema source.Schema, err error) {
	err = s.transact(ctx, func() error {
		var statement relational.Select
		if statement, schema, err = s.describe(ctx, name); err != nil {
			return err
		}
		rows.Start(statement.Columns)
		return s.stream(ctx, rows, statement.SQL())
	})
	return schema, err
}

func (s *session) stream(ctx context.Context, rows *relational.Writer, query string, arguments ...string) error {
	result := s.conn.ExecParams(ctx, query, parameters(arguments), nil, nil, nil)
	for result.NextRow() {
		if err := rows.Row(result.Values()); err != nil {
			return err // closing the result would drain it; the session is closed instead
		}
	}
	_, err := result.Close()
	return err
}

func parameters(arguments []string) [][]byte {
	values := make([][]byte, len(arguments))
	for i, argument := range arguments {
		values[i] = []byte(argument)
	}
	return values
}

func (s *session) Ping(ctx context.Context) error { return s.conn.Ping(ctx) }

func (s *session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), relational.StopTimeout)
	defer cancel()
	if s.conn.IsBusy() {
		_ = s.conn.CancelRequest(ctx) // failing that, the server stops at its next write
	}
	_ = s.conn.Close(ctx)
	// When a context ends, the driver itself cancels the query, in the background.
	select {
	case <-s.conn.CleanupDone():
	case <-ctx.Done():
	}
}
