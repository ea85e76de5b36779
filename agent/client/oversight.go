package client

import (
	"context"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// Caller gives the name, role and permission of this client's token.
func (c *Client) Caller(ctx context.Context) (*wire.Caller, error) {
	return call[wire.Caller](ctx, c, "caller", nil, nil)
}

// Problems lists a page of the tables that could not be read, or were read with a doubt.
func (c *Client) Problems(ctx context.Context, page Page) (*wire.Problems, error) {
	return call[wire.Problems](ctx, c, "problems", page.parameters(), nil)
}

// DisclosedColumns lists a page of the columns of Disclosure. It needs the role curator.
func (c *Client) DisclosedColumns(ctx context.Context, page Page) (*wire.DisclosedColumns, error) {
	return call[wire.DisclosedColumns](ctx, c, "disclosure/columns", page.parameters(), nil)
}

// ReviewQueue gives the most doubtful joins, and a page each of proposals and decisions from these offsets.
func (c *Client) ReviewQueue(ctx context.Context, proposals, decisions int) (*wire.ReviewQueue, error) {
	return call[wire.ReviewQueue](ctx, c, "review", url.Values{"proposals": {strconv.Itoa(proposals)}, "decisions": {strconv.Itoa(decisions)}}, nil)
}
