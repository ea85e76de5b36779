// Package relational holds what the SQL databases have in common: names, the SELECT, spellings, and connections.
package relational

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"aurum/config"
	"aurum/profile/source"
)

// ClientName is how a database's administrator sees the agent.
const ClientName = "aurum"

// The waits that a source does not set.
const (
	ConnectTimeout = 15 * time.Second
	// LockTimeout is short because writers queue behind a reader that waits for a lock.
	LockTimeout = 5 * time.Second
	// StopTimeout bounds telling a server to stop a query.
	StopTimeout = 5 * time.Second
	// IdleTimeout is how long a connection is kept for the next table.
	IdleTimeout = 5 * time.Second
	// timeoutGrace lets the server's own timeout fire before the client gives up on a silent server.
	timeoutGrace = ConnectTimeout + StopTimeout
)

// Session is one connection to a database. It is used by one goroutine at a time, and is closed after any error.
type Session interface {
	List(ctx context.Context) (source.Listing, error)
	// Scan reads the listed table of that name in one transaction.
	Scan(ctx context.Context, name string, rows *Writer) (source.Schema, error)
	// Select is Scan for some columns. It may leave out rows that fail a filter.
	Select(ctx context.Context, name string, selection source.Selection, rows *Writer) error
	// Ping fails if the connection broke while it was idle.
	Ping(ctx context.Context) error
	// Close also stops on the server whatever the session still runs.
	Close()
}

// Driver adapts one kind of database.
type Driver struct {
	Connect func(context.Context) (Session, error)
	// Explain words an error of the server, without its text, which may quote a cell. It returns nil for other errors.
	Explain func(error) error
}

// New returns a source that keeps to the limits on connections and time.
func New(driver Driver, limits config.Limits) source.Source {
	return &database{
		explain: driver.Explain,
		timeout: limits.Timeout(),
		pool:    newPool(driver.Connect, limits.Connections(), IdleTimeout),
	}
}

type database struct {
	explain func(error) error
	timeout time.Duration
	pool    *pool
}

func (d *database) List(ctx context.Context) (listing source.Listing, err error) {
	err = d.use(ctx, func(ctx context.Context, session Session) (err error) {
		listing, err = session.List(ctx)
		return err
	})
	if err != nil {
		return source.Listing{}, err
	}
	slices.SortFunc(listing.Tables, func(a, b source.Table) int { return strings.Compare(a.Name, b.Name) })
	return listing, nil
}

func (d *database) Scan(ctx context.Context, table source.Table, _ source.ScanOptions, emit source.Emit) (schema source.Schema, err error) {
	err = d.read(ctx, emit, func(ctx context.Context, session Session, rows *Writer) (err error) {
		schema, err = session.Scan(ctx, table.Name, rows)
		return err
	})
	if err != nil {
		return source.Schema{}, err
	}
	schema.OwnNulls = true
	return schema, nil
}

func (d *database) Views(ctx context.Context) (views []source.View, err error) {
	err = d.use(ctx, func(ctx context.Context, session Session) (err error) {
		views, err = source.ViewsOf(ctx, session)
		return err
	})
	return views, err
}

func (d *database) Statements(ctx context.Context) (statements []string, err error) {
	err = d.use(ctx, func(ctx context.Context, session Session) (err error) {
		statements, err = source.StatementsOf(ctx, session)
		return err
	})
	return statements, err
}

// read runs work that writes rows, and returns an error of emit as it is.
func (d *database) read(ctx context.Context, emit source.Emit, work func(context.Context, Session, *Writer) error) error {
	var refusal error
	rows := &Writer{emit: func(batch *source.Batch) error {
		if refusal = emit(batch); refusal == nil {
			refusal = ctx.Err()
		}
		return refusal
	}}
	err := d.use(ctx, func(ctx context.Context, session Session) error { return work(ctx, session, rows) })
	if err == nil {
		err = rows.flush()
	}
	return cmp.Or(refusal, err)
}

func (d *database) Close() error {
	d.pool.close()
	return nil
}

// use runs work on a session, and is the one place where drivers' errors become safe to show.
func (d *database) use(ctx context.Context, work func(context.Context, Session) error) error {
	session, err := d.pool.take(ctx)
	if err == nil {
		bounded, cancel := context.WithTimeout(ctx, d.timeout+timeoutGrace)
		defer cancel()
		err = work(bounded, session)
		expired := bounded.Err() != nil
		d.pool.give(session, err == nil)
		if err != nil && expired {
			err = ErrTimeout
		}
	}
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, plain := range [...]error{source.ErrNoSample, source.ErrNoColumn, source.ErrNotOffered, source.ErrNoJoin} {
		if errors.Is(err, plain) {
			return plain
		}
	}
	if fault, ok := errors.AsType[SafeError](err); ok {
		return fault
	}
	if explained := d.explain(err); explained != nil {
		return explained
	}
	return explainConnection(err)
}

// Coded adds a server's code to a fault. An empty fault is one that has no wording of its own.
func Coded(fault SafeError, code string) error {
	if fault == "" {
		fault = "the database reported an error, whose text is left out because it may quote data; see the server's log"
	}
	return fmt.Errorf("%w (%s)", fault, code)
}
