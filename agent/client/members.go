package client

import (
	"context"

	"aurum/agent/wire"
)

// ApproveMember lets a waiting site into the federation. It needs the role admin.
func (c *Client) ApproveMember(ctx context.Context, approval wire.Approval) (*wire.Approved, error) {
	return call[wire.Approved](ctx, c, "members/approve", nil, approval)
}
