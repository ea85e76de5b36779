package query

import (
	"context"
	"time"
)

// abandonedWorkLimit is how long work that a snapshot keeps goes on after its caller has left.
const abandonedWorkLimit = 30 * time.Second

// detach gives a context for work that later callers reuse. It keeps the deadline of ctx, but outlasts its
// cancellation, or readers who move on quickly would each start the work again.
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
