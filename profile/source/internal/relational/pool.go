package relational

import (
	"context"
	"sync"
	"time"
)

// pool bounds the open sessions, and closes those that stay idle.
type pool struct {
	connect func(context.Context) (Session, error)
	linger  time.Duration
	slots   chan struct{} // one entry per session in use

	mu     sync.Mutex
	idle   []Session
	expiry *time.Timer
	closed bool
}

func newPool(connect func(context.Context) (Session, error), size int, linger time.Duration) *pool {
	return &pool{connect: connect, linger: linger, slots: make(chan struct{}, max(size, 1))}
}

func (p *pool) take(ctx context.Context) (Session, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, ConnectTimeout)
	defer cancel()
	if session := p.popIdle(); session != nil {
		if session.Ping(ctx) == nil {
			return session, nil
		}
		session.Close()
	}
	session, err := p.connect(ctx)
	if err != nil {
		<-p.slots
	}
	return session, err
}

func (p *pool) popIdle() Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	session := p.idle[0]
	p.idle = p.idle[1:]
	return session
}

func (p *pool) give(session Session, reusable bool) {
	if !reusable || !p.keep(session) {
		session.Close()
	}
	<-p.slots
}

func (p *pool) keep(session Session) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return false
	}
	p.idle = append(p.idle, session)
	if p.expiry != nil {
		p.expiry.Stop()
	}
	p.expiry = time.AfterFunc(p.linger, p.closeIdle)
	return true
}

// closeIdle holds the lock throughout, so that no new session opens before an old one is gone.
func (p *pool) closeIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, session := range p.idle {
		session.Close()
	}
	p.idle = nil
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	if p.expiry != nil {
		p.expiry.Stop()
	}
	p.mu.Unlock()
	p.closeIdle()
}
