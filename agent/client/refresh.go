package client

import (
	"context"

	"aurum/agent/wire"
)

// Refresh checks the site's sources for change, and returns once the snapshot shows it. It needs the role curator.
func (c *Client) Refresh(ctx context.Context, request wire.RefreshRequest) (*wire.Refreshed, error) {
	return call[wire.Refreshed](ctx, c, "refresh", nil, request)
}
