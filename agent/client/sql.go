package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/url"

	"aurum/agent/wire"
)

// RowSink receives the result of a statement.
type RowSink interface {
	Columns([]wire.SQLColumn) error
	// Row gets nil, int64, float64, bool, string or []byte for each column, and must not keep the slice.
	Row([]any) error
}

// SQL runs a statement, and hands its rows to sink as they arrive. It needs the permission sql.
// After any error, the rows seen so far are only a part of the result.
func (c *Client) SQL(ctx context.Context, statement string, sink RowSink) (*wire.SQLEnd, error) {
	return c.Statement(statement).Each(ctx, sink)
}

// RowQuery is a request to a route that streams rows.
type RowQuery struct {
	client *Client
	route  string
	body   func(context.Context) any
}

// Statement is the request that SQL and CopySQL send.
func (c *Client) Statement(statement string) RowQuery {
	return RowQuery{c, "sql", func(ctx context.Context) any {
		return wire.SQLRequest{SQL: statement, NoCache: ctx.Value(noCacheKey{}) != nil}
	}}
}

// Rows is the request with a body to a route under /v1.
func (c *Client) Rows(route string, body any) RowQuery {
	return RowQuery{c, route, func(context.Context) any { return body }}
}

// Each hands the rows to sink as they arrive.
func (q RowQuery) Each(ctx context.Context, sink RowSink) (*wire.SQLEnd, error) {
	c := q.client
	var head struct{ Columns []wire.SQLColumn }
	var row []any
	return q.stream(ctx, func(line []byte, first, last bool) (err error) {
		switch {
		case last:
			return nil
		case first:
			if err := json.Unmarshal([]byte(string(line)+"]}"), &head); err != nil {
				return c.unreadable(err)
			}
			return sink.Columns(head.Columns)
		}
		if row, err = wire.ParseRow(row[:0], bytes.TrimSuffix(line, []byte(","))); err != nil {
			return c.unreadable(err)
		}
		if len(row) != len(head.Columns) {
			return c.unreadable(errors.New("a row does not fit the columns"))
		}
		return sink.Row(row)
	})
}

// CopySQL writes the API's JSON object as it arrives, which is faster than decoding it. Give it a buffered writer.
func (c *Client) CopySQL(ctx context.Context, statement string, to io.Writer) (*wire.SQLEnd, error) {
	return c.Statement(statement).Copy(ctx, to)
}

// Copy writes the API's JSON object as it arrives.
func (q RowQuery) Copy(ctx context.Context, to io.Writer) (*wire.SQLEnd, error) {
	return q.stream(ctx, copyLines(to))
}

func (q RowQuery) stream(ctx context.Context, visit lineVisitor) (*wire.SQLEnd, error) {
	response, err := q.client.open(ctx, q.route, nil, q.body(ctx))
	if err != nil {
		return nil, err
	}
	end := new(wire.SQLEnd)
	if err := q.client.readStream(response, opensRows, visit, end); err != nil {
		return nil, err
	}
	if end.Error != nil {
		return nil, end.Error
	}
	return end, nil
}

func opensRows(line []byte) error {
	if !bytes.HasPrefix(line, []byte(wire.SQLOpening)) {
		return errors.New("it is not a stream of rows")
	}
	return nil
}

// Views returns the view with a name. An empty name lists every site's views.
func (c *Client) Views(ctx context.Context, name string) (*wire.Views, error) {
	return call[wire.Views](ctx, c, "views", url.Values{"name": {name}}, nil)
}

// CreateView saves a statement, and returns once the snapshot shows it. It needs the role curator and the permission sql.
func (c *Client) CreateView(ctx context.Context, request wire.ViewRequest) (*wire.Views, error) {
	return write[wire.Views](ctx, c, "views/create", request)
}

// DropView removes a view. It needs the role curator and the permission sql.
func (c *Client) DropView(ctx context.Context, name string) (*wire.Answer, error) {
	return write[wire.Answer](ctx, c, "views/drop", wire.ViewDrop{Name: name})
}

type noCacheKey struct{}

// NoCache makes the statements that run under the context read their sources, whatever the cache holds.
func NoCache(ctx context.Context) context.Context { return context.WithValue(ctx, noCacheKey{}, true) }

// Cache lists the site's cached copies. Like the calls below, it needs the role curator and the SQL permission.
func (c *Client) Cache(ctx context.Context) (*wire.Cache, error) {
	return call[wire.Cache](ctx, c, "cache", nil, nil)
}

// AddToCache reads columns of a table into the cache, and returns the new copy.
func (c *Client) AddToCache(ctx context.Context, request wire.CacheRequest) (*wire.Cache, error) {
	return call[wire.Cache](ctx, c, "cache/add", nil, request)
}

// DropFromCache deletes a table's cached copy.
func (c *Client) DropFromCache(ctx context.Context, table string) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "cache/drop", nil, wire.CacheDrop{Table: table})
}
