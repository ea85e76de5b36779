package agent

import (
	"context"
	"time"

	"aurum/query"
)

const (
	// settleTicks is how long a snapshot stands before its indexes are built unasked. Another often follows at once.
	settleTicks = 2
	// restFactor is how many times as long as that took the member then rests, so that a lake which changes all day does not keep it busy.
	restFactor = 20
)

func (a *Agent) modelName() string { return a.site.Settings().Search.Model }

func (a *Agent) followModel(ctx context.Context) error {
	var engine *query.Engine
	name, t := a.modelName(), a.replica.Load()
	if served := t.snapshots.Current(); served != nil && name != "" {
		engine = t.apiSnapshot(served).Engine()
	}
	return a.model.Follow(ctx, name, engine)
}

// preparer builds the indexes of searches, topics and likenesses in quiet times, so that no page waits for them.
func (t *replica) preparer() func(context.Context) error {
	var number, prepared uint64
	var since, rested time.Time
	return func(ctx context.Context) error {
		served, release := t.snapshots.Acquire()
		defer release()
		if served == nil || served.Plan.Epoch == prepared {
			return nil
		}
		busy := func() bool { return t.agent.site.Reading() || t.snapshots.Current() != served }
		if served.Plan.Epoch != number || busy() {
			number, since = served.Plan.Epoch, time.Now()
		}
		if time.Since(since) < settleTicks*t.agent.options.Tick || time.Now().Before(rested) {
			return nil
		}
		defer func(began time.Time) { rested = time.Now().Add(restFactor * time.Since(began)) }(time.Now())
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			_ = t.reconcilers.Until(ctx, busy) // it also ends with the work
			stop()
		}()
		// A question that needs what failed here tries again, and reports the cause.
		if served.Engine().Prepare(ctx); ctx.Err() == nil {
			prepared = number
		}
		return nil
	}
}
