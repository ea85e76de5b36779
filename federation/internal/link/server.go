package link

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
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
			take, err := s.open(conn)
			if err != nil {
				s.Logger.Debug("refused a stream", "from", raw.RemoteAddr(), "error", err)
				_ = conn.Close()
				return
			}
			take(conn)
		})
	}
}

func (s *Server) open(conn *stream) (func(net.Conn), error) {
	defer s.release(conn)
	if err := conn.SetDeadline(time.Now().Add(s.Timeout)); err != nil {
		return nil, err
	}
	var header Header
	if err := s.Endpoint.readOpening(conn, &header); err != nil {
		if errors.As(err, new(ProtocolError)) {
			_ = s.Endpoint.writeOpening(conn, "another protocol version") // tells the sender ours
		}
		return nil, err
	}
	take, refusal := s.Route(header)
	if refusal != nil {
		return nil, errors.Join(refusal, s.Endpoint.writeOpening(conn, refusal.Error()))
	}
	if err := s.Endpoint.writeOpening(conn, ""); err != nil {
		return nil, err
	}
	return take, conn.SetDeadline(time.Time{})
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
