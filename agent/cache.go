package agent

import (
	"context"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

func (b backend) Cache() (wire.Cache, error) { return b.rows.Cache() }

func (b backend) AddToCache(ctx context.Context, request wire.CacheRequest) (wire.Cache, error) {
	names, err := b.tableNames(ctx)
	if err != nil {
		return wire.Cache{}, err
	}
	return b.rows.AddToCache(ctx, names, auth.From(ctx).Name, request)
}

func (b backend) DropFromCache(ctx context.Context, table string) error {
	names, err := b.tableNames(ctx)
	if err != nil {
		return err
	}
	return b.rows.DropFromCache(names, auth.From(ctx).Name, table)
}
