package profile

import (
	"context"
	"sync"
	"sync/atomic"
)

// semaphore is a lock that can be waited for under a context.
type semaphore chan struct{}

// take waits for a semaphore. The context that it returns also ends when the store closes.
func (s *Store) take(ctx context.Context, t semaphore) (context.Context, func(), error) {
	select {
	case t <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case <-s.closed:
		return nil, nil, ErrClosed
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-s.closed:
			cancel(ErrClosed)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil); <-t }, nil
}

// helpers bounds the goroutines that assist those reading tables.
type helpers chan struct{}

// spareHelpers keep the cores busy while others wait for a column.
const spareHelpers = 2

// do waits for a free helper, so that no queue builds up. A reader that did the job itself would leave the others unfed.
func (h helpers) do(jobs *sync.WaitGroup, job func()) {
	h <- struct{}{}
	jobs.Go(func() {
		defer func() { <-h }()
		job()
	})
}

// Progress says how far the running refresh, or else the last one, has come.
type Progress struct {
	Running                 bool
	TablesDone, TablesTotal int
	Rows                    int64 // read so far
}

type progress struct {
	running           atomic.Bool
	done, total, rows atomic.Int64
}

func (p *progress) start() {
	p.done.Store(0)
	p.total.Store(0)
	p.rows.Store(0)
	p.running.Store(true)
}

// Progress reports on the refresh.
func (s *Store) Progress() Progress {
	p := &s.progress
	return Progress{p.running.Load(), int(p.done.Load()), int(p.total.Load()), p.rows.Load()}
}
