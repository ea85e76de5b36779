package client

import (
	"context"

	"aurum/agent/wire"
)

// Verify replaces estimates by exact figures, on one table's edges or, if it is empty, on all. It needs the role curator.
func (c *Client) Verify(ctx context.Context, table string) (*wire.Verification, error) {
	return call[wire.Verification](ctx, c, "verify", nil, wire.VerifyRequest{Table: table})
}
