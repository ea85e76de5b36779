package link

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"
)

const (
	// MaxPending bounds the connections that have not yet proved the secret. The oldest makes room for a new one, so
	// idle strangers cannot keep members out.
	MaxPending = 256

	acceptPause = 50 * time.Millisecond // after an error, such as running out of file descriptors
)

// Server accepts streams.
type Server struct {
	Endpoint *Endpoint
	// Timeout bounds the handshake and the header.
	Timeout time.Duration
	// Route returns who takes over a stream and closes it, or the refusal for its sender to read.
	Route  func(Header) (func(net.Conn), error)
	Logger *slog.Logger

	mu      sync.Mutex
	pending []*stream
	taken   map[*takenStream]bool
}

// Serve accepts until the listener is closed, then waits for the streams' takers. The end of ctx closes all streams.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var running sync.WaitGroup
	defer running.Wait()
	for {
		raw, err := listener.Accept()
		if err != nil {
			if ctx.Err() != nil || errors.Is(err, net.ErrClosed) {
				return
			}
			s.Logger.Debug("cannot accept on the federation port", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		conn := s.Endpoint.newStream(ctx, raw, tls.Server(raw, s.Endpoint.tls))
		s.hold(conn)
		running.Go(func() {
			header, take, err := s.open(conn)
			if err != nil {
				s.Logger.Debug("refused a stream", "from", raw.RemoteAddr(), "error", err)
				_ = conn.Close()
				return
			}
			take(s.track(conn, header))
		})
	}
}

func (s *Server) open(conn *stream) (header Header, take func(net.Conn), err error) {
	defer s.release(conn)
	if err := conn.SetDeadline(time.Now().Add(s.Timeout)); err != nil {
		return header, nil, err
	}
	if header, err = s.Endpoint.receiveHeader(conn); err != nil {
		return header, nil, err
	}
	take, refusal := s.Route(header)
	if refusal != nil {
		return header, nil, errors.Join(refusal, Send(conn, refusal.Error()))
	}
	if err := Send(conn, ""); err != nil {
		return header, nil, err
	}
	return header, take, conn.SetDeadline(time.Time{})
}

// takenStream is an open stream that another member dialled.
type takenStream struct {
	*stream
	server *Server
	header Header
}

func (s *Server) track(conn *stream, header Header) *takenStream {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken == nil {
		s.taken = map[*takenStream]bool{}
	}
	taken := &takenStream{conn, s, header}
	s.taken[taken] = true
	return taken
}

func (t *takenStream) Close() error {
	t.server.mu.Lock()
	delete(t.server.taken, t)
	t.server.mu.Unlock()
	return t.stream.Close()
}

// Sever closes the open streams whose senders are no longer wanted.
func (s *Server) Sever(unwanted func(Header) bool) {
	s.mu.Lock()
	open := slices.Collect(maps.Keys(s.taken))
	s.mu.Unlock()
	for _, taken := range open {
		if unwanted(taken.header) {
			_ = taken.Close()
		}
	}
}

func (s *Server) hold(conn *stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending) == MaxPending {
		_ = s.pending[0].Close()
		s.pending = slices.Delete(s.pending, 0, 1)
	}
	s.pending = append(s.pending, conn)
}

func (s *Server) release(conn *stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = slices.DeleteFunc(s.pending, func(held *stream) bool { return held == conn })
}
