package client

import (
	"context"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// Link confirms a join. From a reader it is a proposal.
func (c *Client) Link(ctx context.Context, join wire.JoinRequest) (*wire.Decisions, error) {
	return write[wire.Decisions](ctx, c, "link", join)
}

// Unlink removes a join. From a reader it is a proposal.
func (c *Client) Unlink(ctx context.Context, join wire.JoinRequest) (*wire.Decisions, error) {
	return write[wire.Decisions](ctx, c, "unlink", join)
}

// Proposals lists the open proposals, and up to so many doubtful joins.
func (c *Client) Proposals(ctx context.Context, doubtful int) (*wire.Proposals, error) {
	return call[wire.Proposals](ctx, c, "proposals", url.Values{"doubtful": {strconv.Itoa(doubtful)}}, nil)
}

// Accept gives a proposal effect. It needs the role curator.
func (c *Client) Accept(ctx context.Context, id string) (*wire.Decisions, error) {
	return write[wire.Decisions](ctx, c, "proposals/accept", wire.ReviewRequest{ID: id})
}

// Reject closes a proposal. It needs the role curator.
func (c *Client) Reject(ctx context.Context, id string) (*wire.Decisions, error) {
	return write[wire.Decisions](ctx, c, "proposals/reject", wire.ReviewRequest{ID: id})
}

// Decisions lists every proposal and decision.
func (c *Client) Decisions(ctx context.Context) (*wire.Decisions, error) {
	return call[wire.Decisions](ctx, c, "decisions", nil, nil)
}

// Undo ends a decision, or opens a rejected proposal again. It needs the role curator.
func (c *Client) Undo(ctx context.Context, id string) (*wire.Decisions, error) {
	return write[wire.Decisions](ctx, c, "decisions/undo", wire.ReviewRequest{ID: id})
}

// ReviewQueue gives the most doubtful joins, and a page each of proposals and decisions from these offsets.
func (c *Client) ReviewQueue(ctx context.Context, proposals, decisions int) (*wire.ReviewQueue, error) {
	return call[wire.ReviewQueue](ctx, c, "review", url.Values{"proposals": {strconv.Itoa(proposals)}, "decisions": {strconv.Itoa(decisions)}}, nil)
}

// Verify replaces estimates by exact figures, on one table's edges or, if it is empty, on all. It needs the role curator.
func (c *Client) Verify(ctx context.Context, table string) (*wire.Verification, error) {
	return call[wire.Verification](ctx, c, "verify", nil, wire.VerifyRequest{Table: table})
}
