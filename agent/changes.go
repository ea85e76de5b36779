package agent

import (
	"context"
	"errors"

	"aurum/agent/api"
	"aurum/agent/internal/feed"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query/gindex"
)

// Changes first brings the joins and the kept rules up to date, so that a caller sees all that a refresh has led to.
func (s self) Changes(ctx context.Context, query catalog.ChangeQuery) (catalog.Changes, error) {
	_ = s.replica.recordJoins(ctx) // the reconciler tries again, and reports the cause
	s.replica.awaitRuleChecks(ctx)
	return s.replica.agent.site.Changes(ctx, query)
}

func (b backend) Changes(ctx context.Context, site string, query catalog.ChangeQuery) feed.Feed {
	if site != "" {
		return feed.Gather(ctx, b.replica.Load().cluster, map[string]catalog.ChangeQuery{site: query})
	}
	return b.gatherChanges(ctx, func(string) catalog.ChangeQuery { return query })
}

func (a *Agent) gatherChanges(ctx context.Context, query func(site string) catalog.ChangeQuery) feed.Feed {
	t, queries := a.replica.Load(), map[string]catalog.ChangeQuery{}
	for _, site := range t.cluster.State().Published() {
		queries[site.Name] = query(site.Name)
	}
	return feed.Gather(ctx, t.cluster, queries)
}

func (t *replica) recordJoins(ctx context.Context) error {
	if t.joins.Journal == nil || t.agent.site.Reading() || !t.servesOwnVersion() {
		return nil
	}
	served, release := t.snapshots.Acquire()
	defer release()
	if err := t.joins.Observe(ctx, served); !errors.Is(err, gindex.ErrExpired) {
		return err
	}
	return nil // a newer snapshot is on its way
}

// webhookReporter only logs a failure: a receiver that is down is no fault of the agent.
func (a *Agent) webhookReporter() func(context.Context) error {
	hook := &feed.Webhook{
		Path: a.dir.Path("webhook"), Tick: a.options.Tick, Gather: a.gatherChanges,
		Describe: func(ctx context.Context, gathered feed.Feed) (changes []wire.Change, err error) {
			err = backend{a}.Read(ctx, func(snapshot api.Snapshot) error {
				changes = api.DescribeChanges(snapshot, gathered, gathered.Items)
				return nil
			})
			return changes, err
		},
	}
	return func(ctx context.Context) error {
		if err := hook.Report(ctx, a.site.Settings().Changes.Webhook); err != nil && ctx.Err() == nil {
			a.options.Logger.Warn("cannot report changes to the webhook, and will try again", "cause", err)
		}
		return nil
	}
}
