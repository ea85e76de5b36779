package federation

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"

	"aurum/federation/internal/link"
)

const raftIdleStreams = 3 // kept for each member

// RaftTransport returns the transport on which a raft address is a node id. Raft closes it when it shuts down; the
// next call then returns a new one.
func (n *Node) RaftTransport() raft.Transport {
	n.raft.mu.Lock()
	defer n.raft.mu.Unlock()
	if n.raft.transport == nil || n.raft.transport.IsShutdown() {
		layer := &raftLayer{node: n, accepted: make(chan net.Conn)}
		layer.ctx, layer.cancel = context.WithCancel(n.ctx)
		debug := slog.NewLogLogger(n.options.Logger.Handler(), slog.LevelDebug).Writer()
		n.raft.layer = layer
		n.raft.transport = raft.NewNetworkTransportWithConfig(&raft.NetworkTransportConfig{
			Stream:                  layer,
			MaxPool:                 raftIdleStreams,
			Timeout:                 2 * n.streamTimeout(),
			MaxRPCsInFlight:         1, // raft's pipeline can block for good when a follower rejects an append
			MsgpackUseNewTimeFormat: true,
			Logger:                  hclog.New(&hclog.LoggerOptions{Name: "raft", DisableTime: true, Output: debug}),
		})
	}
	return n.raft.transport
}

type raftStreams struct {
	mu        sync.Mutex
	layer     *raftLayer
	transport *raft.NetworkTransport
}

func (r *raftStreams) route() (func(net.Conn), error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.transport == nil || r.transport.IsShutdown() {
		return nil, errors.New("its log is not open")
	}
	return r.layer.take, nil
}

func (r *raftStreams) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.transport != nil {
		_ = r.transport.Close() // it never fails
	}
}

// raftLayer is a raft.StreamLayer.
type raftLayer struct {
	node     *Node
	accepted chan net.Conn
	ctx      context.Context
	cancel   context.CancelFunc
}

func (l *raftLayer) take(conn net.Conn) {
	select {
	case l.accepted <- conn:
	case <-l.ctx.Done():
		_ = conn.Close()
	}
}

func (l *raftLayer) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (l *raftLayer) Dial(address raft.ServerAddress, timeout time.Duration) (net.Conn, error) {
	contact := l.node.roster.current.Load().contacts[string(address)]
	if contact == nil {
		return nil, errNotAlive
	}
	ctx, cancel := context.WithTimeout(l.ctx, timeout)
	defer cancel()
	return contact.dial(ctx, link.Raft)
}

func (l *raftLayer) Close() error {
	l.cancel()
	return nil
}

func (l *raftLayer) Addr() net.Addr { return nodeAddress(l.node.options.Self.Node) }

type nodeAddress string

func (nodeAddress) Network() string  { return "federation" }
func (a nodeAddress) String() string { return string(a) }
