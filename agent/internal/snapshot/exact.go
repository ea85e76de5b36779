package snapshot

import (
	"context"
	"encoding/binary"
	"errors"

	"aurum/agent/internal/member"
	"aurum/profile/catalog"
	"aurum/query"
)

// Stamp implements query.ExactIndex.
func (s *Served) Stamp(table catalog.TableID) uint64 {
	digest := s.signatures[table]
	return binary.LittleEndian.Uint64(digest[:])
}

// Shared implements query.ExactIndex.
func (s *Served) Shared(ctx context.Context, a, b catalog.ColumnID) (int64, error) {
	count, err := s.cluster.Member(a.Site).Shared(ctx, s.cluster.Self(), member.SharedRequest{A: s.signed(a), B: s.signed(b)})
	return count, uncounted(ctx, a.Site, err)
}

// Hashes implements query.ExactIndex.
func (s *Served) Hashes(ctx context.Context, column catalog.ColumnID, skip int64) ([]uint64, error) {
	page, err := s.cluster.Member(column.Site).Hashes(ctx, s.cluster.Self(), member.HashesRequest{Of: s.signed(column), Skip: skip})
	return page, uncounted(ctx, column.Site, err)
}

func (s *Served) signed(column catalog.ColumnID) member.Signed {
	return member.Signed{Column: column, Signature: s.signatures[column.TableID]}
}

func uncounted(ctx context.Context, site string, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return &query.UncountedError{Site: site, Reason: err.Error(), Away: errors.Is(err, member.ErrUnavailable)}
}
