package client

import (
	"context"
	"net/url"

	"aurum/agent/wire"
)

// Lineage traces a table or a column through the views: wire.Upstream, wire.Downstream or, if direction is empty, both.
func (c *Client) Lineage(ctx context.Context, target, direction string) (*wire.Lineage, error) {
	return call[wire.Lineage](ctx, c, "lineage", url.Values{"target": {target}, "direction": {direction}}, nil)
}
