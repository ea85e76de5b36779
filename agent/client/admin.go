package client

import (
	"context"

	"aurum/agent/wire"
)

// Members lists the federation's sites.
func (c *Client) Members(ctx context.Context) (*wire.Members, error) {
	return call[wire.Members](ctx, c, "members", nil, nil)
}

// RemoveMember retires a site and its tables. It needs the role admin.
func (c *Client) RemoveMember(ctx context.Context, site string) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "members/remove", nil, wire.Removal{Site: site})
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
