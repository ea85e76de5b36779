package site

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	events, _, err := s.shownHistory(history.Name{Source: id.Source, Table: id.Table})
	return slices.DeleteFunc(events, func(e catalog.Event) bool { return e.Kind.IsOfJoin() }), err
}

// shownHistory also gives the profile by which it was judged: of a table that has gone, the last.
func (s *Site) shownHistory(name history.Name) ([]catalog.Event, *catalog.Table, error) {
	past, err := s.Journal.Past(name)
	if err != nil {
		return nil, nil, err
	}
	private, err := s.Store.Profile(name.Source, name.Table)
	if errors.Is(err, profile.ErrUnknown) {
		private, err = past.Last, nil
	}
	if private == nil || err != nil {
		return nil, nil, err
	}
	return s.Policy().History(private, past.Events), private, nil
}

// Changes implements member.Historian.
func (s *Site) Changes(ctx context.Context, query catalog.ChangeQuery) (changes catalog.Changes, _ error) {
	if s.Journal == nil {
		return changes, nil
	}
	changed, settled := s.Journal.Changed(query)
	limit, listed := min(max(query.Limit, 1), history.MaxChanges), 0
	for ; len(changed) > 0 && listed <= limit; changed = changed[1:] {
		table := changed[0]
		events, private, err := s.shownHistory(table.Name)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return changes, err
		}
		events = slices.DeleteFunc(events, func(e catalog.Event) bool { return e.Time <= table.After })
		for i, event := range events {
			if i == 0 || event.Time != events[i-1].Time {
				id := catalog.TableID{Site: s.options.Config.Site, Source: table.Source, Table: table.Table}
				changes.Items = append(changes.Items, catalog.TableChange{Table: id, Time: event.Time})
			}
			item := &changes.Items[len(changes.Items)-1]
			if item.Events = append(item.Events, event); event.Kind == catalog.TableDropped && i == 0 {
				item.Columns = s.Policy().ColumnNames(private)
			}
		}
		listed += min(len(events), 1)
	}
	slices.SortStableFunc(changes.Items, func(a, b catalog.TableChange) int { return cmp.Compare(b.Time, a.Time) })
	changes.Items, changes.More, changes.Settled = changes.Items[:min(len(changes.Items), limit)], len(changes.Items) > limit, settled
	return changes, nil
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
