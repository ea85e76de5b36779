package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"aurum/agent/internal/member"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/query"
)

// defaultSearchRate is how many values another site may search for in a minute.
const defaultSearchRate = 6000

// ErrRefused marks a value search that this site will not answer.
var ErrRefused = errors.New("the site refuses the search")

// errSearchFailed stands in for a cause that may name a path or a hidden table.
var errSearchFailed = errors.New("the site could not search its values; its log says why")

// Values answers from the private value index, as far as the share policy lets the asker know.
// It is a member.ValueHolder and a join.KeyIndex. Columns go by the names under which they are shared.
type Values struct {
	sharing   *Sharing
	publisher *Publisher
	logger    *slog.Logger
	searchers searchers
}

// answer runs a search for so many values, which returns its count of hits. Another site's is limited and logged.
func (v *Values) answer(ctx context.Context, kind, asker string, count int, search func(own bool) (int, error)) error {
	settings := v.sharing.Settings()
	if asker == settings.Site {
		_, err := search(true)
		return err
	}
	log := v.logger.With("asker", asker, "values", count)
	if err := v.searchers.admit(settings.Federation, asker, count, time.Now()); err != nil {
		log.Warn(kind, "hits", 0, "refused", true, "cause", err)
		return err
	}
	hits, err := search(false)
	if err != nil {
		log.Warn(kind, "hits", 0, "refused", false, "cause", err)
		return cmp.Or(ctx.Err(), errSearchFailed)
	}
	log.Info(kind, "hits", hits, "refused", false)
	return nil
}

// searchable returns a column under its shared name, if the asker may search it. Only the site itself searches at schema.
func (v *Values) searchable(private catalog.ColumnID, own bool) (catalog.ColumnID, bool, error) {
	decided, err := v.sharing.decisionsOn(private.TableID)
	d := decided.byName[private.Column]
	return catalog.ColumnID{TableID: private.TableID, Column: d.SharedAs}, maySearch(d, own), unlessUnknown(err)
}

func maySearch(d share.Decision, own bool) bool {
	return d.Level == config.ShareSignatures || (own && d.Level == config.ShareSchema)
}

// unlessUnknown makes a table that has gone look like one that is hidden.
func unlessUnknown(err error) error {
	if errors.Is(err, profile.ErrUnknown) {
		return nil
	}
	return err
}

// Search finds the columns that hold the hashes.
func (v *Values) Search(ctx context.Context, asker string, hashes []uint64) (answer member.SearchAnswer, err error) {
	var hits []query.ValueHit
	err = v.answer(ctx, "value search", asker, len(hashes), func(own bool) (int, error) {
		found, err := v.sharing.Store.Index.Search(ctx, hashes)
		for _, hit := range found {
			if id, allowed, err := v.searchable(hit.ID, own); err != nil {
				hits = nil
				return 0, err
			} else if allowed {
				hits = append(hits, query.ValueHit{ID: id, Hash: hit.Hash, Whole: hit.Whole})
			}
		}
		return len(hits), err
	})
	if err != nil {
		return answer, err
	}
	for _, id := range v.sharing.Store.Changed() {
		decided, _ := v.sharing.decisionsOn(id) // one that cannot be judged is not named
		if slices.ContainsFunc(slices.Collect(maps.Values(decided.shown)), func(d share.Decision) bool { return maySearch(d, asker == id.Site) }) {
			answer.Changed = append(answer.Changed, id.Source+"/"+id.Table)
		}
	}
	answer.Hits = hits
	return answer, nil
}

// Overlaps counts as a search for the sample's values, because a sample can test guesses.
func (v *Values) Overlaps(ctx context.Context, asker string, request member.OverlapRequest) (answer member.OverlapAnswer, err error) {
	if request.K < 1 || request.K > query.MaxRelated || len(request.Sample) > catalog.SampleSize {
		return answer, fmt.Errorf("%w: it counts from 1 to %d overlaps, with up to %d values", ErrRefused, query.MaxRelated, catalog.SampleSize)
	}
	err = v.answer(ctx, "overlap search", asker, len(request.Sample), func(own bool) (_ int, err error) {
		answer, err = v.overlaps(ctx, request, own)
		return len(answer.Hits), err
	})
	return answer, err
}

func (v *Values) overlaps(ctx context.Context, request member.OverlapRequest, own bool) (answer member.OverlapAnswer, err error) {
	shared := map[catalog.ColumnID]catalog.ColumnID{}
	top := profile.TopK{K: request.K, Eligible: func(id catalog.ColumnID) (allowed bool, err error) {
		shared[id], allowed, err = v.searchable(id, own)
		return allowed, err
	}}
	var found []profile.Overlap
	if asked := request.Column; asked.Site == v.sharing.Settings().Site {
		decided, unread := v.sharing.decisionsOn(asked.TableID)
		d, open := decided.open(asked.Column)
		if answer.Withheld = !open; !maySearch(d, own) {
			return answer, unlessUnknown(unread)
		}
		found, err = v.sharing.Store.Index.OverlapsOf(ctx, privateID(asked, d), top)
	} else {
		found, err = v.sharing.Store.Index.OverlapsWith(ctx, slices.Compact(slices.Sorted(slices.Values(request.Sample))), top)
	}
	for _, overlap := range found {
		answer.Hits = append(answer.Hits, query.OverlapHit{ID: shared[overlap.ID], Count: overlap.Count})
	}
	return answer, err
}

// Intersect finds nothing in a key that has gone, or no longer shares its signature.
func (v *Values) Intersect(ctx context.Context, column catalog.ColumnID, hashes []uint64, found func(int)) error {
	decided, err := v.sharing.decisionsOn(column.TableID)
	if d, open := decided.open(column.Column); open {
		err = v.sharing.Store.Index.Intersect(ctx, privateID(column, d), hashes, found)
	}
	return unlessUnknown(err)
}

func privateID(shared catalog.ColumnID, decision share.Decision) catalog.ColumnID {
	return catalog.ColumnID{TableID: shared.TableID, Column: decision.Column}
}

// searchers limits how fast each other site may search.
type searchers struct {
	mu       sync.Mutex
	limiters map[string]*rate.Limiter
}

func (s *searchers) admit(settings *config.Federation, asker string, count int, now time.Time) error {
	settings = cmp.Or(settings, &config.Federation{})
	if settings.RefuseValueSearch {
		return fmt.Errorf("%w: it answers no other site's value searches (federation.refuse_value_search)", ErrRefused)
	}
	perMinute := cmp.Or(settings.ValueSearchRate, defaultSearchRate)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.limiters == nil {
		s.limiters = map[string]*rate.Limiter{}
	}
	if s.limiters[asker] == nil {
		s.limiters[asker] = rate.NewLimiter(rate.Limit(float64(perMinute)/time.Minute.Seconds()), perMinute)
	}
	if !s.limiters[asker].AllowN(now, max(count, 1)) {
		return fmt.Errorf("%w: it answers each site for %d values a minute (federation.value_search_rate); ask for fewer, or later", ErrRefused, perMinute)
	}
	return nil
}
