package cluster

import (
	"context"

	"aurum/profile/catalog"
)

const (
	methodHistory = "history"
	methodChanges = "changes"
)

func (s *peerServer) history(ctx context.Context, _ string, table catalog.TableID) ([]catalog.Event, error) {
	return s.self.History(ctx, table)
}

func (r remote) History(ctx context.Context, table catalog.TableID) ([]catalog.Event, error) {
	return call[[]catalog.Event](ctx, r, searchTicks, methodHistory, table)
}

func (s *peerServer) changes(ctx context.Context, _ string, query catalog.ChangeQuery) (catalog.Changes, error) {
	return s.self.Changes(ctx, query)
}

func (r remote) Changes(ctx context.Context, query catalog.ChangeQuery) (catalog.Changes, error) {
	return call[catalog.Changes](ctx, r, searchTicks, methodChanges, query)
}
