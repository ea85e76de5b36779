package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"aurum/agent/internal/member"
	"aurum/profile/share"
)

// pageHashes is how many hashes one answer holds.
const pageHashes = 1 << 17

// errUnreadValues stands in for a cause that may name a path.
var errUnreadValues = errors.New("the site could not read its value index; its log says why")

// Shared counts the values that two columns both hold. No hash leaves, so the level signatures is enough.
func (v *Values) Shared(ctx context.Context, asker string, request member.SharedRequest) (int64, error) {
	if settings := v.sharing.Settings(); asker != settings.Site && settings.Federation != nil && settings.Federation.RefuseValueSearch {
		return 0, fmt.Errorf("%s counts values for no other site (federation.refuse_value_search): verify there", settings.Site)
	}
	a, errA := v.signed(request.A)
	b, errB := v.signed(request.B)
	if err := cmp.Or(errA, errB); err != nil {
		return 0, err
	}
	count, err := v.sharing.Store.Index.Shared(ctx, privateID(request.A.Column, a), privateID(request.B.Column, b))
	return count, v.afterRead(ctx, err, request.A, request.B)
}

// Hashes returns a page of a column's hashes. Another site gets them only of a column at the level exact.
func (v *Values) Hashes(ctx context.Context, asker string, request member.HashesRequest) ([]uint64, error) {
	if request.Skip < 0 {
		return nil, fmt.Errorf("cannot skip %d hashes", request.Skip)
	}
	decision, err := v.signed(request.Of)
	if err != nil {
		return nil, err
	}
	if id := request.Of.Column; asker != v.sharing.Settings().Site {
		if request.Skip == 0 || !decision.Exact {
			v.logger.Info("full set of hashes", "asker", asker, "column", id.String(), "refused", !decision.Exact)
		}
		if !decision.Exact {
			return nil, fmt.Errorf("%s needs `share: exact` from its owner", id)
		}
	}
	page, err := v.sharing.Store.Index.Hashes(ctx, privateID(request.Of.Column, decision), request.Skip, pageHashes)
	if err := v.afterRead(ctx, err, request.Of); err != nil {
		return nil, err
	}
	return page, nil
}

// signed returns the decision on a column that shares its signature, if its table is still in the version asked for.
// One that is hidden cannot be told from one that is gone.
func (v *Values) signed(asked member.Signed) (share.Decision, error) {
	id := asked.Column
	decided, err := v.sharing.decisionsOn(id.TableID)
	if unlessUnknown(err) != nil {
		v.logger.Warn("cannot read a value index", "cause", err)
		return share.Decision{}, errUnreadValues
	}
	if d, open := decided.open(id.Column); open && v.publisher.published(id.TableID, decided.revision, asked.Signature) {
		return d, nil
	}
	return share.Decision{}, fmt.Errorf("%s has changed since the snapshot, or is no longer shared", id)
}

// afterRead makes sure that no refresh replaced the tables during a read.
func (v *Values) afterRead(ctx context.Context, failure error, read ...member.Signed) error {
	for _, asked := range read {
		if _, err := v.signed(asked); err != nil {
			return err
		}
	}
	if failure == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	v.logger.Warn("cannot read a value index", "cause", failure)
	return errUnreadValues
}
