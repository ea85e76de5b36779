package client

import (
	"context"
	"net/url"

	"aurum/agent/wire"
)

// History lists how a table has changed, newest first. Any unambiguous ending of its name will do.
func (c *Client) History(ctx context.Context, table string) (*wire.History, error) {
	return call[wire.History](ctx, c, "history", url.Values{"table": {table}}, nil)
}
