package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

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

// Search implements member.ValueHolder. Hits carry the names under which their columns are shared.
func (s *Site) Search(ctx context.Context, asker string, hashes []uint64) ([]query.ValueHit, error) {
	if asker == s.options.Config.Site {
		return s.search(ctx, hashes, true)
	}
	log := s.options.Logger.With("asker", asker, "values", len(hashes))
	if err := s.searchers.admit(s.Settings().Federation, asker, len(hashes), time.Now()); err != nil {
		log.Warn("value search", "hits", 0, "refused", true, "cause", err)
		return nil, err
	}
	hits, err := s.search(ctx, hashes, false)
	if err != nil {
		log.Warn("value search", "hits", 0, "refused", false, "cause", err)
		return nil, cmp.Or(ctx.Err(), errSearchFailed)
	}
	log.Info("value search", "hits", len(hits), "refused", false)
	return hits, nil
}

func (s *Site) search(ctx context.Context, hashes []uint64, own bool) ([]query.ValueHit, error) {
	found, err := s.Store.Search(ctx, hashes)
	if err != nil {
		return nil, err
	}
	var hits []query.ValueHit
	for _, hit := range found {
		decided, err := s.decisionsOn(hit.ID.TableID)
		if errors.Is(err, profile.ErrUnknown) {
			continue
		} else if err != nil {
			return nil, err
		}
		if d := decided.byName[hit.ID.Column]; d.Level == config.ShareSignatures || own && d.Level == config.ShareSchema {
			hits = append(hits, query.ValueHit{ID: catalog.ColumnID{TableID: hit.ID.TableID, Column: d.SharedAs}, Hash: hit.Hash, Whole: hit.Whole})
		}
	}
	return hits, nil
}

// Intersect implements join.KeyIndex. A key that has gone, or no longer shares its signature, holds nothing.
func (s *Site) Intersect(ctx context.Context, column catalog.ColumnID, hashes []uint64, found func(int)) error {
	decided, err := s.decisionsOn(column.TableID)
	if err == nil {
		if name, open := decided.open[column.Column]; open {
			err = s.Store.Intersect(ctx, catalog.ColumnID{TableID: column.TableID, Column: name}, hashes, found)
		}
	}
	if errors.Is(err, profile.ErrUnknown) {
		return nil
	}
	return err
}

// decisions are one policy's decisions on one revision of a profile.
type decisions struct {
	policy, revision uint64
	byName           map[string]share.Decision
	// open gives the name at this site of each column that shares its signature, by its shared name.
	open map[string]string
}

func (s *Site) decisionsOn(table catalog.TableID) (*decisions, error) {
	name, policy := tableName{table.Source, table.Table}, s.policy.Load()
	entry, known := s.Store.Entry(table.Source, table.Table)
	if !known {
		return nil, profile.ErrUnknown
	}
	cached, _ := s.decided.Load(name)
	if d, ok := cached.(*decisions); ok && d.policy == policy.Fingerprint() && d.revision == entry.Revision {
		return d, nil
	}
	private, err := s.Store.Profile(table.Source, table.Table)
	if err != nil {
		return nil, err
	}
	d := &decisions{policy.Fingerprint(), entry.Revision, map[string]share.Decision{}, map[string]string{}}
	for _, decision := range policy.Decide(private) {
		if d.byName[decision.Column] = decision; decision.Level == config.ShareSignatures {
			d.open[decision.SharedAs] = decision.Column
		}
	}
	s.decided.Store(name, d)
	return d, nil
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
