package client

import (
	"context"

	"aurum/agent/wire"
)

type noCacheKey struct{}

// NoCache makes the statements that run under the context read their sources, whatever the cache holds.
func NoCache(ctx context.Context) context.Context { return context.WithValue(ctx, noCacheKey{}, true) }

// Cache lists the site's cached copies. Like the calls below, it needs the role curator and the SQL permission.
func (c *Client) Cache(ctx context.Context) (*wire.Cache, error) {
	return call[wire.Cache](ctx, c, "cache", nil, nil)
}

// AddToCache reads columns of a table into the cache, and returns the new copy.
func (c *Client) AddToCache(ctx context.Context, request wire.CacheRequest) (*wire.Cache, error) {
	return call[wire.Cache](ctx, c, "cache/add", nil, request)
}

// DropFromCache deletes a table's cached copy.
func (c *Client) DropFromCache(ctx context.Context, table string) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "cache/drop", nil, wire.CacheDrop{Table: table})
}
