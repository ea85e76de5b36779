package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"aurum/agent/internal/member"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/query"
)

// Overlaps implements member.ValueHolder. A sample can test guesses, so it counts as a search for its values.
func (s *Site) Overlaps(ctx context.Context, asker string, request member.OverlapRequest) (member.OverlapAnswer, error) {
	if request.K < 1 || request.K > query.MaxRelated || len(request.Sample) > catalog.SampleSize {
		return member.OverlapAnswer{}, fmt.Errorf("%w: it counts from 1 to %d overlaps, with up to %d values", ErrRefused, query.MaxRelated, catalog.SampleSize)
	}
	if asker == s.options.Config.Site {
		return s.overlaps(ctx, request, true)
	}
	log := s.options.Logger.With("asker", asker, "values", len(request.Sample))
	if err := s.searchers.admit(s.Settings().Federation, asker, len(request.Sample), time.Now()); err != nil {
		log.Warn("overlap search", "hits", 0, "refused", true, "cause", err)
		return member.OverlapAnswer{}, err
	}
	answer, err := s.overlaps(ctx, request, false)
	if err != nil {
		log.Warn("overlap search", "hits", 0, "refused", false, "cause", err)
		return member.OverlapAnswer{}, cmp.Or(ctx.Err(), errSearchFailed)
	}
	log.Info("overlap search", "hits", len(answer.Hits), "refused", false)
	return answer, nil
}

func (s *Site) overlaps(ctx context.Context, request member.OverlapRequest, own bool) (answer member.OverlapAnswer, err error) {
	sharedAs := map[catalog.ColumnID]string{}
	top := profile.TopK{K: request.K, Eligible: func(id catalog.ColumnID) (bool, error) {
		decided, err := s.decisionsOn(id.TableID)
		if err != nil {
			return false, err
		}
		d := decided.byName[id.Column]
		sharedAs[id] = d.SharedAs
		return d.Level == config.ShareSignatures || own && d.Level == config.ShareSchema, nil
	}}
	var found []profile.Overlap
	if request.Column.Site == s.options.Config.Site {
		column, level, unread := s.privateColumn(request.Column)
		answer.Withheld = level != config.ShareSignatures
		if unread != nil || level == config.ShareNone || answer.Withheld && !own {
			return answer, unread
		}
		found, err = s.Store.OverlapsOf(ctx, column, top)
	} else {
		found, err = s.Store.OverlapsWith(ctx, slices.Compact(slices.Sorted(slices.Values(request.Sample))), top)
	}
	for _, overlap := range found {
		answer.Hits = append(answer.Hits, query.OverlapHit{ID: catalog.ColumnID{TableID: overlap.ID.TableID, Column: sharedAs[overlap.ID]}, Count: overlap.Count})
	}
	return answer, err
}

// privateColumn finds a column by its shared name. One that does not exist cannot be told from one that is hidden.
func (s *Site) privateColumn(shared catalog.ColumnID) (catalog.ColumnID, config.Share, error) {
	decided, err := s.decisionsOn(shared.TableID)
	if errors.Is(err, profile.ErrUnknown) {
		return shared, config.ShareNone, nil
	} else if err != nil {
		return shared, config.ShareNone, err
	}
	for name, d := range decided.byName {
		if d.Level != config.ShareNone && d.SharedAs == shared.Column {
			return catalog.ColumnID{TableID: shared.TableID, Column: name}, d.Level, nil
		}
	}
	return shared, config.ShareNone, nil
}
