package daemon

import (
	"context"
	"io"
	"os/signal"
	"syscall"
)

// untilClosed returns a context that ends with the input. A pipe closes however its writer dies, so no agent is left behind.
func untilClosed(ctx context.Context, input io.Reader) context.Context {
	signal.Ignore(syscall.SIGPIPE) // the log's reader may be gone too, and the agent must still clean up
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, input)
	}()
	return ctx
}
