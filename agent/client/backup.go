package client

import (
	"context"

	"aurum/agent/wire"
)

// Backup fetches all that the agent cannot rebuild. It needs the role admin.
func (c *Client) Backup(ctx context.Context) (*wire.Backup, error) {
	return call[wire.Backup](ctx, c, "backup", nil, nil)
}

// Restore adds what a backup holds and the agent lacks. It needs the role admin, and is safe to repeat.
func (c *Client) Restore(ctx context.Context, restoration wire.Restoration) (*wire.Restored, error) {
	return call[wire.Restored](ctx, c, "restore", nil, restoration)
}

type latestKey struct{}

// Latest returns a context whose calls see every write that any member acknowledged before them. They need a quorum.
func Latest(ctx context.Context) context.Context { return context.WithValue(ctx, latestKey{}, true) }
