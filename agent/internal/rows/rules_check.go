package rows

import (
	"context"
	"slices"
	"time"

	"aurum/agent/auth"
	"aurum/profile/catalog"
	"aurum/profile/history"
	"aurum/query/rules"
)

// RetryCheck is the pause before a check that failed is tried again on the same read of its table.
const RetryCheck = time.Minute

type failedCheck struct {
	readAt int64
	retry  time.Time
}

// Due lists the tables that were read since their kept rules were checked, and may be read now.
func (r *Rules) Due() []history.Name {
	home := r.service.options.Site
	if home.Journal == nil {
		return nil
	}
	return slices.DeleteFunc(home.Journal.Ruled(), func(name history.Name) bool {
		readAt := r.readAt(name)
		last, _ := r.failed.Load(name)
		if failure, ok := last.(failedCheck); ok && failure.readAt == readAt && time.Now().Before(failure.retry) {
			return true
		}
		own, found := home.Settings().Source(name.Source)
		return !found || checkHours(own) != nil || home.Hides(r.idOf(name)) ||
			!slices.ContainsFunc(home.Journal.Rules(name), func(kept history.KeptRule) bool { return kept.ReadAt != readAt })
	})
}

func (r *Rules) idOf(name history.Name) catalog.TableID {
	return catalog.TableID{Site: r.service.options.Site.Settings().Site, Source: name.Source, Table: name.Table}
}

// Check counts a table's kept rules, and records those that got worse. A failure is logged, and tried again later.
func (r *Rules) Check(ctx context.Context, name history.Name) {
	readAt := r.readAt(name)
	if err := r.check(ctx, name); err == nil {
		r.failed.Delete(name)
	} else if ctx.Err() == nil {
		r.failed.Store(name, failedCheck{readAt, time.Now().Add(RetryCheck)})
		r.service.options.Logger.Warn("cannot check a table's kept rules, and will try again", "table", r.idOf(name), "cause", err)
	}
}

func (r *Rules) check(ctx context.Context, name history.Name) error {
	// The site itself reads, and only counts come of it.
	t, err := r.table(r.service.NewScope(auth.Caller{SQL: true}, nil), r.idOf(name), nil)
	if err != nil {
		return err
	}
	journal := r.service.options.Site.Journal
	kept := slices.Clone(journal.Rules(name))
	var countable []catalog.Rule
	var places []int
	for i := range kept {
		kept[i].ReadAt = t.readAt
		if rule, ok := t.shown(kept[i].Rule); ok && t.Check(rule) == nil {
			countable, places = append(countable, rule), append(places, i)
		}
	}
	return r.reading(ctx, t, func(ctx context.Context) error {
		counted, err := rules.Count(ctx, t.Table, countable)
		if err != nil {
			return err
		}
		for i, place := range places {
			kept[place].Count = counted[i].RuleCount
		}
		return journal.ObserveRules(name, kept, time.Now())
	})
}
