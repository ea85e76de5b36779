package epoch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
)

// How long a leader waits, in ticks.
const (
	// repairTicks lets a member that is only restarting return before its partitions are built elsewhere.
	repairTicks = 5
	// probeTicks is the wait for a live site's probes. After it the epoch does without, and says so.
	probeTicks = 120
	// stragglerTicks is the least time that a slow worker gets after most have finished a step.
	stragglerTicks = 30
	// benchTicks is how long a worker that failed or straggled is left out of epochs.
	benchTicks = 60
)

// The pause after an epoch that found a member unavailable starts at this part of a tick, and doubles up to half a tick.
const firstPausesPerTick = 50

// Leader starts the epochs that are due. One goroutine uses it, on the member that leads the log.
type Leader struct {
	Cluster member.Cluster
	Tick    time.Duration
	Logger  *slog.Logger

	dueSince time.Time
	benched  map[string]time.Time
	pause    time.Duration
}

// Resign forgets what this member was waiting for as leader.
func (l *Leader) Resign() { l.dueSince, l.benched, l.pause = time.Time{}, nil, 0 }

// Lead builds a snapshot if one is due.
func (l *Leader) Lead(ctx context.Context) error {
	state := l.Cluster.State()
	able := slices.DeleteFunc(slices.Clone(l.Cluster.Alive()), func(site string) bool { return time.Now().Before(l.benched[site]) })
	plan, waiting := Next(state, able)
	if plan == nil {
		l.dueSince = time.Time{}
		return nil
	}
	if l.dueSince.IsZero() {
		l.dueSince = time.Now()
	}
	if time.Since(l.dueSince) > l.Tick && l.benchFailing(ctx, waiting) {
		return member.ErrUnavailable // the next plan does without them
	}
	if slices.Contains(waiting, l.Cluster.Self()) || time.Since(l.dueSince) < patience(state, plan, waiting)*l.Tick {
		return nil
	}
	began := time.Now()
	err := l.run(ctx, *plan)
	if err == nil {
		l.dueSince, l.pause = time.Time{}, 0
		l.Logger.Info("committed a snapshot", "snapshot", plan.Epoch, "members", len(plan.Workers), "took", time.Since(began).Round(time.Millisecond))
		return nil
	}
	if errors.Is(err, member.ErrUnavailable) {
		l.backOff(ctx)
		return err
	}
	failed, byWorker := errors.AsType[*workerError](err)
	if !byWorker || len(plan.Workers) == 1 || ctx.Err() != nil {
		return err
	}
	l.Logger.Warn("building without a member for a while", "site", failed.worker, "cause", err)
	l.bench(failed.worker, benchTicks)
	return fmt.Errorf("%s is %w", failed.worker, member.ErrUnavailable)
}

func (l *Leader) bench(site string, ticks time.Duration) {
	if l.benched == nil {
		l.benched = map[string]time.Time{}
	}
	l.benched[site] = time.Now().Add(ticks * l.Tick)
}

// benchFailing reports whether it left out a site whose probes will not come, because it cannot store the log.
func (l *Leader) benchFailing(ctx context.Context, waiting []string) (found bool) {
	for _, site := range waiting {
		if health, err := l.Cluster.Member(site).Health(ctx); err == nil && health.CannotStore {
			l.bench(site, repairTicks)
			found = true
		}
	}
	return found
}

// backOff keeps failed epochs from filling the log: each one's Begin record wakes the leader for the next at once.
func (l *Leader) backOff(ctx context.Context) {
	l.pause = min(max(2*l.pause, l.Tick/firstPausesPerTick), l.Tick/2)
	select {
	case <-ctx.Done():
	case <-time.After(l.pause):
	}
}

// patience is how many ticks an epoch that is due should still wait.
func patience(state *record.State, plan *record.Plan, unprobed []string) time.Duration {
	last := state.Committed
	switch {
	case len(unprobed) > 0:
		return probeTicks
	case last != nil && len(plan.Workers) < len(last.Plan.Workers) && slices.Equal(plan.Sites, last.Plan.Sites):
		return repairTicks
	default:
		return 0
	}
}
