package client

import (
	"context"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// Status reports the agent's health. It counts as ready only with at least this many members alive.
func (c *Client) Status(ctx context.Context, members int) (*wire.Status, error) {
	return call[wire.Status](ctx, c, "status", url.Values{"members": {strconv.Itoa(max(members, 1))}}, nil)
}

// Refresh checks the site's sources for change, and returns once the snapshot shows it. It needs the role curator.
func (c *Client) Refresh(ctx context.Context, request wire.RefreshRequest) (*wire.Refreshed, error) {
	return call[wire.Refreshed](ctx, c, "refresh", nil, request)
}

// DisclosedColumns lists a page of the columns of Disclosure. It needs the role curator.
func (c *Client) DisclosedColumns(ctx context.Context, page Page) (*wire.DisclosedColumns, error) {
	return call[wire.DisclosedColumns](ctx, c, "disclosure/columns", page.addTo(url.Values{}), nil)
}

// Caller gives the name, role and permission of this client's token.
func (c *Client) Caller(ctx context.Context) (*wire.Caller, error) {
	return call[wire.Caller](ctx, c, "caller", nil, nil)
}

// Members lists the federation's sites.
func (c *Client) Members(ctx context.Context) (*wire.Members, error) {
	return call[wire.Members](ctx, c, "members", nil, nil)
}

// RemoveMember retires a site and its tables. It needs the role admin.
func (c *Client) RemoveMember(ctx context.Context, site string) (*wire.Answer, error) {
	return write[wire.Answer](ctx, c, "members/remove", wire.Removal{Site: site})
}

// Recover makes the agent the only voter of a federation that has lost its quorum. It needs the role admin.
func (c *Client) Recover(ctx context.Context) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "recover", nil, struct{}{})
}

// Disclosure lists what the agent's site shares, column by column. It needs the role curator.
func (c *Client) Disclosure(ctx context.Context) (*wire.Disclosure, error) {
	return call[wire.Disclosure](ctx, c, "disclosure", nil, nil)
}

// Tokens lists the site's tokens. It needs the role admin.
func (c *Client) Tokens(ctx context.Context) (*wire.Tokens, error) {
	return call[wire.Tokens](ctx, c, "tokens", nil, nil)
}

// CreateToken makes a token, whose secret cannot be fetched again. It needs the role admin.
func (c *Client) CreateToken(ctx context.Context, request wire.TokenRequest) (*wire.NewToken, error) {
	return call[wire.NewToken](ctx, c, "tokens", nil, request)
}

// RevokeToken ends a token's use at once. It needs the role admin.
func (c *Client) RevokeToken(ctx context.Context, name string) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "tokens/revoke", nil, wire.Revocation{Name: name})
}

// Backup fetches all that the agent cannot rebuild. It needs the role admin.
func (c *Client) Backup(ctx context.Context) (*wire.Backup, error) {
	return call[wire.Backup](ctx, c, "backup", nil, nil)
}

// Restore adds what a backup holds and the agent lacks. It needs the role admin, and is safe to repeat.
func (c *Client) Restore(ctx context.Context, restoration wire.Restoration) (*wire.Restored, error) {
	return write[wire.Restored](ctx, c, "restore", restoration)
}
