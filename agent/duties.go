package agent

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
	// dutyInterval is how often a duty runs when nothing wakes it.
	dutyInterval = time.Second
	// A duty that fails waits before its next try, twice as long each time, between these bounds.
	firstRetry = 20 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// duties runs an agent's background work. Each duty compares what is with what should be, and mends the
// difference; so it can run at any time, and needs no message but "something has changed".
type duties struct {
	logger  *slog.Logger
	running sync.WaitGroup

	mu       sync.Mutex
	changed  chan struct{}
	failures map[string]error
}

func newDuties(logger *slog.Logger) *duties {
	return &duties{logger: logger, changed: make(chan struct{}), failures: map[string]error{}}
}

// wake makes every duty run again.
func (d *duties) wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	close(d.changed)
	d.changed = make(chan struct{})
}

// next returns a channel that the next wake closes.
func (d *duties) next() <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.changed
}

func (d *duties) start(ctx context.Context, name string, duty func(context.Context) error) {
	d.running.Go(func() {
		retry := firstRetry
		for {
			changed, pause := d.next(), dutyInterval
			err := duty(ctx)
			if ctx.Err() != nil {
				return
			}
			switch {
			case err == nil:
				retry = firstRetry
			case errors.Is(err, member.ErrUnavailable):
				d.logger.Debug("waiting to "+name, "cause", err)
				pause, retry, err = min(retry, dutyInterval), min(2*retry, lastRetry), nil
			default:
				// A failing duty may itself cause wakes, so it does not listen to them.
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
func (d *duties) report(name string, err error) {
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

// failure describes a duty that is failing, or is empty.
func (d *duties) failure() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.failures) == 0 {
		return ""
	}
	name := slices.Min(slices.Collect(maps.Keys(d.failures)))
	return "cannot " + name + ": " + d.failures[name].Error()
}
