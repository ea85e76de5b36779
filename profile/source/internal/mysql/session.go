package mysql

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	mysqldriver "github.com/go-sql-driver/mysql"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
)

// connection is the driver's own, because database/sql drains a result that is given up.
type connection interface {
	driver.Conn
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
}

type session struct {
	connector driver.Connector
	conn      connection
	mark      string // starts each of its queries, and is no other session's
	paced     bool
	running   bool   // a query may not have ended
	database  string // empty for all
	locking   bool   // reading the present table holds up its writers
	views     bool
}

func dial(ctx context.Context, connector driver.Connector) (connection, error) {
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return conn.(connection), nil
}

func connect(ctx context.Context, settings *mysqldriver.Config, cfg config.Source) (relational.Session, error) {
	connector, err := mysqldriver.NewConnector(settings)
	if err != nil {
		return nil, relational.ErrURL
	}
	s := &session{connector: connector, database: settings.DBName, views: cfg.Views, mark: "/* " + relational.ClientName + " " + rand.Text() + " */ ", paced: cfg.RowsPerSecond > 0}
	if s.conn, err = dial(ctx, connector); err != nil {
		return nil, err
	}
	if err := s.configure(ctx, cfg.Timeout()); err != nil {
		_ = s.conn.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) configure(ctx context.Context, timeout time.Duration) error {
	rows, err := s.ask(ctx, "SELECT VERSION() LIMIT 1")
	if err != nil || len(rows) == 0 {
		return cmp.Or(err, io.ErrUnexpectedEOF)
	}
	milliseconds := min(max(timeout.Milliseconds(), 1), math.MaxInt32)
	limit := fmt.Sprintf("max_execution_time = %d", milliseconds)
	if strings.Contains(rows[0][0], "MariaDB") {
		limit = fmt.Sprintf("max_statement_time = %.3f", float64(milliseconds)/1000)
	}
	// The write timeout is raised because rows_per_second makes a slow reader.
	return s.exec(ctx, fmt.Sprintf(
		"SET NAMES utf8mb4, SESSION %s, lock_wait_timeout = %d, net_write_timeout = %d, time_zone = '+00:00', sql_mode = '', sql_select_limit = %d",
		limit, relational.LockTimeout/time.Second, milliseconds/1000+1, uint64(math.MaxUint64)),
		"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
}

func (s *session) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.conn.ExecContext(ctx, statement, nil); err != nil {
			return err
		}
	}
	return nil
}

// stream passes each row of a query as text, which is valid until row returns.
func (s *session) stream(ctx context.Context, row func([][]byte) error, query string, arguments ...string) error {
	named := make([]driver.NamedValue, len(arguments))
	for i, argument := range arguments {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: argument}
	}
	s.running = true
	result, err := s.conn.QueryContext(ctx, s.mark+query, named)
	if err != nil {
		return s.failed(ctx, err)
	}
	values := make([]driver.Value, len(result.Columns()))
	cells, digits := make([][]byte, len(values)), make([][]byte, len(values))
	for {
		if err := result.Next(values); errors.Is(err, io.EOF) {
			s.running = false
			return result.Close()
		} else if err != nil {
			return s.failed(ctx, err)
		}
		for i, value := range values {
			switch value := value.(type) {
			case nil:
				cells[i] = nil
			case []byte:
				cells[i] = value
			case int64:
				digits[i] = strconv.AppendInt(digits[i][:0], value, 10)
				cells[i] = digits[i]
			default:
				digits[i] = fmt.Append(digits[i][:0], value)
				cells[i] = digits[i]
			}
		}
		if err := row(cells); err != nil {
			return err // closing the result would drain it; the session is closed instead
		}
	}
}

// failed marks only a cancelled query for KILL. Any other has ended.
func (s *session) failed(ctx context.Context, err error) error {
	s.running = ctx.Err() != nil
	return err
}

// ask returns a small result whole.
func (s *session) ask(ctx context.Context, query string, arguments ...string) (rows relational.Rows, err error) {
	err = s.stream(ctx, rows.Add, query, arguments...)
	return rows, err
}

func (s *session) Scan(ctx context.Context, name string, rows *relational.Writer) (source.Schema, error) {
	statement, schema, flags, err := s.begin(ctx, name)
	if err != nil {
		return schema, err
	}
	if err := s.findBooleans(ctx, statement.From, statement.Columns, flags); err != nil {
		return schema, err
	}
	schema.Columns = statement.Described()
	rows.Start(statement.Columns)
	if err := s.read(ctx, rows.Row, statement.SQL()); err != nil {
		return schema, err
	}
	return schema, s.exec(ctx, "ROLLBACK")
}

func (s *session) Ping(ctx context.Context) error { return s.conn.Ping(ctx) }

// Close kills a running query from a second connection, since the server would go on until it next writes.
// That connection may reach another server, where the same id is someone else's, so it looks for the query's mark.
func (s *session) Close() {
	_ = s.conn.Close()
	if !s.running {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), relational.StopTimeout)
	defer cancel()
	killer, err := dial(ctx, s.connector)
	if err != nil {
		return // the statement timeout still ends it
	}
	defer func() { _ = killer.Close() }()
	other := &session{conn: killer}
	found, _ := other.ask(ctx, "SELECT ID FROM information_schema.PROCESSLIST WHERE LOCATE(?, INFO) = 1", s.mark)
	for _, row := range found {
		if id, err := strconv.ParseUint(row[0], 10, 64); err == nil {
			_ = other.exec(ctx, fmt.Sprint("KILL ", id))
		}
	}
}
