package trino

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"

	"aurum/profile/source/internal/relational"
)

// pollTracker remembers where the running query is polled, because the driver can leave a query
// running when its context ends. A DELETE at that address cancels it.
type pollTracker struct {
	transport *http.Transport
	last      atomic.Pointer[http.Request]
}

func (p *pollTracker) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet && strings.Contains(request.URL.Path, "/v1/statement/") {
		p.last.Store(request)
	}
	return p.transport.RoundTrip(request)
}

func (p *pollTracker) finished() { p.last.Store(nil) }

func (p *pollTracker) close() {
	defer p.transport.CloseIdleConnections()
	poll := p.last.Swap(nil)
	if poll == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), relational.StopTimeout)
	defer cancel()
	request := poll.Clone(ctx)
	request.Method = http.MethodDelete
	if response, err := p.transport.RoundTrip(request); err == nil { // failing that, the server drops a query that nobody polls
		_ = response.Body.Close()
	}
}
