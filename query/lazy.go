package query

import (
	"context"
	"sync"
	"time"
)

// abandonedWorkLimit is how long the building of an index goes on after its caller has left.
const abandonedWorkLimit = 30 * time.Second

// unasked marks the context of work that nobody waits for. It stops as soon as that ends.
type unasked struct{}

// lazy is an index that the first question to need it builds, and later ones reuse.
type lazy[Index any] struct {
	mutex sync.Mutex
	index Index
	kept  bool
}

// get builds the index unless one is kept. It keeps none that failed, or that build says is incomplete.
func (l *lazy[Index]) get(ctx context.Context, build func(context.Context) (index Index, complete bool, err error)) (_ Index, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.kept {
		done := func() {}
		if ctx.Value(unasked{}) == nil {
			ctx, done = detach(ctx)
		}
		defer done()
		l.index, l.kept, err = build(ctx)
		l.kept = l.kept && err == nil
	}
	return l.index, err
}

// detach keeps the deadline of ctx, but survives its cancellation for a while.
// Otherwise readers who move on quickly would each start the work again.
func detach(ctx context.Context) (context.Context, context.CancelFunc) {
	if ctx.Err() != nil {
		return ctx, func() {}
	}
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(abandonedWorkLimit, cancel) })
	release := func() {}
	if deadline, limited := ctx.Deadline(); limited {
		lasting, release = context.WithDeadline(lasting, deadline)
	}
	return lasting, func() {
		forget()
		release()
		cancel()
	}
}
