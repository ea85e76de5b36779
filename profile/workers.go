package profile

import (
	"context"
	"sync"
)

// semaphore is a lock that can be waited for under a context.
type semaphore chan struct{}

// take waits for a semaphore. The context that it returns also ends when the store closes.
func (s *Store) take(ctx context.Context, t semaphore) (context.Context, func(), error) {
	select {
	case t <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case <-s.alive.Done():
		return nil, nil, ErrClosed
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.alive, func() { cancel(ErrClosed) })
	return ctx, func() { stop(); cancel(nil); <-t }, nil
}

// helpers bounds the goroutines that assist those reading tables.
type helpers chan struct{}

// spareHelpers keep the cores busy while others wait for a column.
const spareHelpers = 2

// do waits for a free helper, so that no queue builds up. A reader that did the job itself would leave the helpers without batches.
func (h helpers) do(jobs *sync.WaitGroup, job func()) {
	h <- struct{}{}
	jobs.Go(func() {
		defer func() { <-h }()
		job()
	})
}
