package snapshot

import (
	"context"

	"aurum/agent/internal/inputs"
	"aurum/profile/catalog"
)

// Signature implements query.Signatures. Every member has every signature on disk.
func (s *Served) Signature(ctx context.Context, table uint32) (*catalog.Table, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return inputs.Get[catalog.Table](s.blobs, s.signatures[s.engine.Catalog().Tables[table].ID])
}
