package api

import (
	"context"

	"aurum/agent/wire"
)

func (s *star) ApproveMember(ctx context.Context, approval wire.Approval) (wire.Approved, error) {
	return wire.Approved{Results: []wire.Applicant{{Site: approval.Site, Key: approval.Key}}}, s.Recover(ctx)
}
