// Package reconcile runs an agent's background work.
package reconcile

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"aurum/agent/internal/member"
)

const (
	// A reconciler that fails waits before its next try, twice as long each time, between these bounds.
	firstRetry = 20 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// Runner runs reconcilers. Each reconciler compares what is with what should be, and mends the
// difference; so it can run at any time, and needs no message but "something has changed".
type Runner struct {
	tick    time.Duration
	logger  *slog.Logger
	running sync.WaitGroup

	mu       sync.Mutex
	changed  chan struct{}
	failures map[string]error
}

// NewRunner returns a runner whose reconcilers run once a tick when nothing wakes them.
func NewRunner(tick time.Duration, logger *slog.Logger) *Runner {
	return &Runner{tick: tick, logger: logger, changed: make(chan struct{}), failures: map[string]error{}}
}

// Wake makes every reconciler run again.
func (d *Runner) Wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	close(d.changed)
	d.changed = make(chan struct{})
}

// next returns a channel that the next wake closes.
func (d *Runner) next() <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.changed
}

// Start runs a reconciler until ctx ends. Its name completes "cannot …".
func (d *Runner) Start(ctx context.Context, name string, reconciler func(context.Context) error) {
	d.running.Go(func() {
		retry := firstRetry
		for {
			changed, pause := d.next(), d.tick
			err := reconciler(ctx)
			if ctx.Err() != nil {
				return
			}
			switch {
			case err == nil:
				retry = firstRetry
			case errors.Is(err, member.ErrUnavailable):
				d.logger.Debug("waiting to "+name, "cause", err)
				pause, retry, err = min(retry, d.tick), min(2*retry, lastRetry), nil
			default:
				// A failing reconciler may itself cause wakes, so it does not listen to them.
				changed, pause, retry = nil, retry, min(2*retry, lastRetry)
			}
			d.report(name, err)
			select {
			case <-ctx.Done():
				return
			case <-changed:
			case <-time.After(pause):
			}
		}
	})
}

// report logs a failure once, however often it repeats.
func (d *Runner) report(name string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err == nil {
		delete(d.failures, name)
		return
	}
	if last := d.failures[name]; last == nil || last.Error() != err.Error() {
		d.logger.Error("cannot "+name, "cause", err)
	}
	d.failures[name] = err
}

// Failure describes a reconciler that is failing, or is empty.
func (d *Runner) Failure() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.failures) == 0 {
		return ""
	}
	name := slices.Min(slices.Collect(maps.Keys(d.failures)))
	return "cannot " + name + ": " + d.failures[name].Error()
}

// Wait returns once every reconciler has stopped.
func (d *Runner) Wait() { d.running.Wait() }

// Failing lists the reconcilers that are failing, without the causes, which may name this machine's paths.
func (d *Runner) Failing() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Sorted(maps.Keys(d.failures))
}

// Until waits for a condition, which it tests after every wake and at least once a tick.
func (d *Runner) Until(ctx context.Context, holds func() bool) error {
	for {
		changed := d.next()
		if holds() {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
		case <-time.After(d.tick):
		}
	}
}
