package client

import (
	"context"

	"aurum/agent/wire"
)

// RunJoin is Join, and runs one of the routes. It needs the permission sql.
func (c *Client) RunJoin(ctx context.Context, request wire.RunRequest) (*wire.Routes, error) {
	request.Run = true
	return call[wire.Routes](ctx, c, "join", nil, request)
}

// JoinRows is the request for all rows of a route.
func (c *Client) JoinRows(request wire.RunRequest) RowQuery { return c.Rows("join/rows", request) }
