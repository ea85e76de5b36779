package site

import (
	"context"
	"errors"
	"time"

	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/history"
)

// observe may fail, which only delays the history: the next refresh finds the same differences.
func (s *Site) observe(ctx context.Context) {
	if s.Journal == nil {
		return
	}
	if err := s.Journal.Observe(ctx, sourceTables{s}, time.Now()); err != nil && ctx.Err() == nil {
		s.options.Logger.Warn("cannot record the tables' history", "cause", err)
	}
}

// History implements member.Historian. A table that is withheld looks like one that is unknown.
func (s *Site) History(_ context.Context, id catalog.TableID) ([]catalog.Event, error) {
	if s.Journal == nil {
		return nil, nil
	}
	private, err := s.Store.Profile(id.Source, id.Table)
	if errors.Is(err, profile.ErrUnknown) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	events, err := s.Journal.Events(history.Name{Source: id.Source, Table: id.Table})
	if err != nil {
		return nil, err
	}
	return s.Policy().History(private, events), nil
}

// EnterRenames passes each pending rename that other sites may know of to enter, in order.
// After a failure all of them come again.
func (s *Site) EnterRenames(enter func(catalog.PrivateEvent) error) error {
	if s.Journal == nil {
		return nil
	}
	pending := s.Journal.Pending()
	if len(pending) == 0 {
		return nil
	}
	for _, rename := range pending {
		if !s.Policy().ShowsRename(rename) {
			continue
		}
		if err := enter(rename); err != nil {
			return err
		}
	}
	return s.Journal.Settle(pending[len(pending)-1].Time)
}
