package cluster

import (
	"context"

	"aurum/profile/catalog"
)

const methodHistory = "history"

func (s *peerServer) history(ctx context.Context, _ string, table catalog.TableID) ([]catalog.Event, error) {
	return s.self.History(ctx, table)
}

func (r remote) History(ctx context.Context, table catalog.TableID) ([]catalog.Event, error) {
	return call[[]catalog.Event](ctx, r, searchTicks, methodHistory, table)
}
