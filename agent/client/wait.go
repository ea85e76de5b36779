package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"aurum/agent/wire"
)

// Polls come a hundredth of the time waited so far apart, within these bounds, so waiting adds little to any job.
const (
	shortestPoll = 2 * time.Millisecond
	longestPoll  = 200 * time.Millisecond
	pollsPerWait = 100
)

// WaitOptions say what Wait waits for.
type WaitOptions struct {
	Members int // how many must be alive
	// AnySnapshot ends the wait as soon as queries can be answered, even if some sources are not read yet.
	AnySnapshot bool
	// RetryUnreachable keeps trying while no agent answers.
	RetryUnreachable bool
	// Observe, if set, sees each status that does not end the wait.
	Observe func(*wire.Status)
}

// Wait returns the agent's status once it is ready. It fails if the agent reports that it cannot make progress.
func (c *Client) Wait(ctx context.Context, options WaitOptions) (*wire.Status, error) {
	began, reason := time.Now(), "the agent has not answered"
	for {
		status, err := c.Status(ctx, options.Members)
		switch {
		case err != nil && ctx.Err() != nil:
		case options.RetryUnreachable && errors.Is(err, ErrUnreachable):
			reason = err.Error()
		case err != nil:
			return nil, err
		case status.Ready, options.AnySnapshot && status.Snapshot > 0:
			return status, nil
		case status.Failure != "":
			return nil, fmt.Errorf("the agent cannot go on: %s", status.Failure)
		default:
			reason = "the agent is not ready: " + status.Waiting
			if options.Observe != nil {
				options.Observe(status)
			}
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%s: %w", reason, ctx.Err())
		case <-time.After(min(max(time.Since(began)/pollsPerWait, shortestPoll), longestPoll)):
		}
	}
}
