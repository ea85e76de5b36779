package client

import (
	"context"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// RequestAccess asks each site that owns some of the tables. To repeat a request that is open adds nothing.
func (c *Client) RequestAccess(ctx context.Context, ask wire.AccessAsk) (*wire.AccessRequests, error) {
	return write[wire.AccessRequests](ctx, c, "access/request", ask)
}

// AccessRequests lists a page of the requests that the caller made or may answer. A limit of 0 is the default.
func (c *Client) AccessRequests(ctx context.Context, offset, limit int) (*wire.AccessRequests, error) {
	return call[wire.AccessRequests](ctx, c, "access", url.Values{"offset": {strconv.Itoa(offset)}, "limit": {strconv.Itoa(limit)}}, nil)
}

// AnswerAccess needs the role curator at the site that was asked. It changes no permission.
func (c *Client) AnswerAccess(ctx context.Context, reply wire.AccessReply) (*wire.AccessRequests, error) {
	return write[wire.AccessRequests](ctx, c, "access/answer", reply)
}
