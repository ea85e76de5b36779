// Package budget shares out an agent's working memory among large requests and SQL statements.
package budget

import (
	"context"
	"math"
	"sync"
	"time"

	"aurum/agent/wire"
)

const (
	// RequestBytes is what the largest legal request needs, with its garbage.
	RequestBytes = 768 << 20
	// readingBytes is set aside for reading sources, which spills to disk beyond it and so never waits.
	readingBytes = 256 << 20
	// leastStatementBytes is the least that a statement starts with.
	leastStatementBytes = 128 << 20
	// Wait is how long work waits for memory.
	Wait = 30 * time.Second
)

// ErrSpent refuses work that has waited in vain.
var ErrSpent = &wire.Error{Code: wire.CodeBusy, Message: "other work has taken the agent's memory (memory_mib): try again later, or ask for less"}

// Budget is safe for concurrent use. Work takes all that it may need at once, and one piece can always run.
// A nil budget has no end.
type Budget struct {
	total func() int64

	mu    sync.Mutex
	taken int64
	freed chan struct{} // closed when some is given back
}

// New returns a budget whose size may change.
func New(total func() int64) *Budget { return &Budget{total: total, freed: make(chan struct{})} }

// ForRequest takes RequestBytes, until release is called.
func (b *Budget) ForRequest(ctx context.Context) (release func(), err error) {
	_, release, err = b.take(ctx, func(int64) int64 { return RequestBytes })
	return release, err
}

// ForStatement takes all that a statement may have if that leaves room for a request, and else half of what is free.
func (b *Budget) ForStatement(ctx context.Context, most int64) (granted int64, release func(), err error) {
	return b.take(ctx, func(free int64) int64 {
		if free >= most+RequestBytes {
			return most
		}
		return min(most, max(free/2, leastStatementBytes))
	})
}

func (b *Budget) take(ctx context.Context, share func(free int64) int64) (int64, func(), error) {
	if b == nil {
		return share(math.MaxInt64), func() {}, nil
	}
	for timeout := time.After(Wait); ; {
		b.mu.Lock()
		free, freed := b.total()-readingBytes-b.taken, b.freed
		bytes := share(free)
		if bytes <= free || b.taken == 0 {
			b.taken += bytes
			b.mu.Unlock()
			return bytes, func() { b.giveBack(bytes) }, nil
		}
		b.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
			return 0, nil, ctx.Err()
		case <-timeout:
			return 0, nil, ErrSpent
		}
	}
}

func (b *Budget) giveBack(bytes int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	close(b.freed)
	b.taken, b.freed = b.taken-bytes, make(chan struct{})
}
