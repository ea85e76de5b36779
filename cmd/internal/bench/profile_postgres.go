package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

func profilePostgres(ctx context.Context, env Env) ([]Figure, error) {
	return inNewDatabase(ctx, env, raceCopy)
}

// inNewDatabase measures in an empty PostgreSQL database, and drops it.
func inNewDatabase(ctx context.Context, env Env, measure func(context.Context, Env, *url.URL) ([]Figure, error)) (_ []Figure, err error) {
	if env.Postgres == "" {
		return nil, SkipError{"PostgreSQL"}
	}
	address, err := url.Parse(env.Postgres)
	if err != nil || address.Scheme == "" {
		return nil, errors.New("the PostgreSQL address is not a URL such as postgres://user@host/database")
	}
	admin, err := pgconn.Connect(ctx, env.Postgres)
	if err != nil {
		return nil, err
	}
	cleanup := context.WithoutCancel(ctx)
	defer func() { _ = admin.Close(cleanup) }()
	database := "aurumbench_" + strings.ToLower(rand.Text())
	if err := admin.Exec(cleanup, "CREATE DATABASE "+database).Close(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, admin.Exec(cleanup, "DROP DATABASE "+database+" WITH (FORCE)").Close()) }()
	address.Path = "/" + database
	return measure(ctx, env, address)
}

// raceCopy loads the table into an empty database, and times the whole job beside COPY.
func raceCopy(ctx context.Context, env Env, address *url.URL) ([]Figure, error) {
	table, err := env.largeSales()
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.Connect(ctx, address.String())
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	env.say("loading them")
	if err := table.loadInto(ctx, conn); err != nil {
		return nil, err
	}
	password, hasPassword := address.User.Password()
	if hasPassword { // other users can read a command line
		address.User = url.User(address.User.Username())
	}
	times, err := env.race(
		func() error {
			command := env.describeSales(ctx, address.String())
			if hasPassword {
				command.Env = append(command.Env, "PGPASSWORD="+password)
			}
			return table.profileWith(command)
		},
		func() error {
			done, err := conn.CopyTo(ctx, io.Discard, "COPY sales TO STDOUT")
			if err == nil && done.RowsAffected() != int64(table.rows) {
				return fmt.Errorf("COPY gave %d rows, not %d", done.RowsAffected(), table.rows)
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	ours, theirs := times[0].Seconds(), times[1].Seconds()
	return []Figure{{
		Work:   fmt.Sprintf("the whole job on %d rows in PostgreSQL", table.rows),
		Result: fmt.Sprintf("%.2f× the time of COPY (%.2f s against %.2f s)", ours/theirs, ours, theirs),
		Target: fmt.Sprintf("at most %.0f×", copyTimeTarget),
		Holds:  ours/theirs <= copyTimeTarget,
		Values: map[string]float64{"aurum_s": ours, "copy_s": theirs, "ratio": ours / theirs},
	}}, nil
}

// loadInto freezes and analyses the rows, so that neither the first reader nor autovacuum has work left to do.
func (t salesTable) loadInto(ctx context.Context, conn *pgconn.PgConn) error {
	file, err := os.Open(t.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := conn.Exec(ctx, "BEGIN; CREATE UNLOGGED TABLE sales "+t.definition()+" WITH (autovacuum_enabled = off)").Close(); err != nil {
		return err
	}
	if _, err := conn.CopyFrom(ctx, file, "COPY sales FROM STDIN (FORMAT csv, HEADER, FREEZE)"); err != nil {
		return err
	}
	return conn.Exec(ctx, "ANALYZE sales; COMMIT").Close()
}
