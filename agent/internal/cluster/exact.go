package cluster

import (
	"context"

	"aurum/agent/internal/member"
	"aurum/query"
	"aurum/query/gindex"
)

// The peer calls that count values and rows.
const (
	methodShared = "shared"
	methodHashes = "hashes"
	methodCount  = "count"
)

func (s *peerServer) registerExact() {
	handle(s.cluster, methodShared, func(ctx context.Context, asker string, request member.SharedRequest) (int64, error) {
		return s.self.Shared(ctx, asker, request)
	})
	handle(s.cluster, methodCount, func(ctx context.Context, asker string, questions []member.JoinQuestion) ([]*query.JoinCount, error) {
		return s.self.Count(ctx, asker, questions)
	})
	handle(s.cluster, methodHashes, func(ctx context.Context, asker string, request member.HashesRequest) ([]byte, error) {
		page, err := s.self.Hashes(ctx, asker, request)
		return gindex.Bytes(page), err
	})
}

func (r remote) Shared(ctx context.Context, _ string, request member.SharedRequest) (int64, error) {
	return call[int64](ctx, r, bulkTicks, methodShared, request)
}

func (r remote) Hashes(ctx context.Context, _ string, request member.HashesRequest) ([]uint64, error) {
	page, err := call[[]byte](ctx, r, bulkTicks, methodHashes, request)
	return gindex.FromBytes[uint64](page), err
}

func (r remote) Count(ctx context.Context, _ string, questions []member.JoinQuestion) ([]*query.JoinCount, error) {
	return call[[]*query.JoinCount](ctx, r, bulkTicks, methodCount, questions)
}
