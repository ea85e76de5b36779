// Package gossip finds out which agents are running, with memberlist.
package gossip

import (
	"context"
	"log/slog"
	"net"
	"net/netip"
	"time"

	"github.com/hashicorp/memberlist"

	"aurum/federation/internal/link"
)

// leaveWait bounds how long Close tells the others. Those who miss it notice as they would a crash.
const leaveWait = 150 * time.Millisecond

// Options configures one instance's gossip.
type Options struct {
	// Self returns this instance as it is now. Only its announcement may change.
	Self       func() Instance
	Federation string
	// Sealer protects the packets. The streams of Dial and Accept are protected already.
	Sealer *link.Sealer
	Tick   time.Duration
	// StreamTimeout bounds one exchange of state.
	StreamTimeout time.Duration
	// Packets is closed by Close.
	Packets net.PacketConn
	Dial    func(ctx context.Context, address string) (net.Conn, error)
	// Changed gets all other live instances, in no order. It must not block, or call the Group.
	Changed func(others []Instance)
	// Tap sees the packets before they are sealed.
	Tap    func(sent []byte)
	Logger *slog.Logger
}

// Group is a running gossip.
type Group struct {
	list      *memberlist.Memberlist
	transport *transport
}

// Start begins to gossip, alone.
func Start(options Options) (*Group, error) {
	self := options.Self()
	address, err := netip.ParseAddrPort(self.Address)
	if err != nil {
		return nil, err
	}
	roster := &roster{options: options, name: self.Name, others: map[string]Instance{}, newestAt: map[string]Instance{}}
	transport := newTransport(options, address, roster.keyAt)

	config := memberlist.DefaultLANConfig()
	config.Name, config.Label = self.Name, options.Federation
	config.UDPBufferSize -= link.SealOverhead
	config.Transport, config.Delegate, config.Events = transport, roster, roster
	config.Logger = slog.NewLogLogger(options.Logger.Handler(), slog.LevelDebug)
	config.EnableCompression = false // messages are small
	config.TCPTimeout = options.StreamTimeout
	config.ProbeInterval, config.ProbeTimeout = options.Tick, options.Tick/2
	// A silent member is probed within about two ticks, and then has three to object.
	config.SuspicionMult, config.SuspicionMaxTimeoutMult, config.AwarenessMaxMultiplier = 3, 1, 2
	config.GossipInterval = options.Tick / 10
	config.PushPullInterval = 10 * options.Tick
	config.GossipToTheDeadTime = 30 * options.Tick

	list, err := memberlist.Create(config)
	if err != nil {
		_ = transport.Shutdown()
		return nil, err
	}
	go transport.readPackets()
	return &Group{list, transport}, nil
}

// Join exchanges state with the instance at an IP address and port.
func (g *Group) Join(address string) error {
	_, err := g.list.Join([]string{address})
	return err
}

// Accept takes over a stream that another instance dialled.
func (g *Group) Accept(conn net.Conn) {
	select {
	case g.transport.streams <- conn:
	case <-g.transport.ctx.Done():
		_ = conn.Close()
	}
}

// Update spreads what Self now returns. It must not run beside itself or Close.
func (g *Group) Update() {
	_ = g.list.UpdateNode(time.Nanosecond) // the only error says that the broadcast is still under way
}

// Close tells the others and stops. It is called once.
func (g *Group) Close() {
	_ = g.list.Leave(leaveWait)
	_ = g.list.Shutdown()
}
