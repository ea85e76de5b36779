// Package memnet is a network in memory, with delays, loss and cuts, for simulations and benchmarks.
package memnet

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

const (
	backlog   = 1024
	chunkSize = 32 << 10
)

// Network joins hosts. Its faults may be changed at any time.
type Network struct {
	// Sent counts the bytes of all streams and packets.
	Sent atomic.Int64

	mu    sync.Mutex
	rng   *rand.Rand
	ports map[netip.AddrPort]*port
	side  map[netip.Addr]int
	delay time.Duration
	loss  float64
}

// New returns a network without faults. The seed decides which packets a lossy one drops.
func New(seed uint64) *Network {
	return &Network{rng: rand.New(rand.NewPCG(seed, 0)), ports: map[netip.AddrPort]*port{}, side: map[netip.Addr]int{}}
}

// Degrade sets the one-way delay of everything, and the share of packets that are lost.
func (n *Network) Degrade(delay time.Duration, loss float64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.delay, n.loss = delay, loss
}

// Split cuts the given hosts off from the others. Without hosts, it heals the network.
func (n *Network) Split(hosts ...Host) {
	n.mu.Lock()
	defer n.mu.Unlock()
	clear(n.side)
	for _, host := range hosts {
		n.side[host.ip] = 1
	}
}

// route returns when something sent now arrives, and whether it does.
func (n *Network) route(from, to netip.Addr, size int, lossy bool) (time.Time, bool) {
	n.Sent.Add(int64(size))
	n.mu.Lock()
	defer n.mu.Unlock()
	return time.Now().Add(n.delay), n.side[from] == n.side[to] && (!lossy || n.rng.Float64() >= n.loss)
}

func (n *Network) find(address netip.AddrPort) *port {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.ports[address]
}

// Host is one machine's view of a network. It implements federation.Network.
type Host struct {
	network *Network
	ip      netip.Addr
}

// Host returns the host with a number from 1 to 254.
func (n *Network) Host(number byte) Host { return Host{n, netip.AddrFrom4([4]byte{127, 0, 0, number})} }

// Address returns the address of one of the host's ports.
func (h Host) Address(port uint16) string { return netip.AddrPortFrom(h.ip, port).String() }

// Listen opens a port for streams and packets.
func (h Host) Listen(address string) (net.Listener, net.PacketConn, error) {
	at, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, nil, err
	}
	h.network.mu.Lock()
	defer h.network.mu.Unlock()
	if at.Addr() != h.ip || h.network.ports[at] != nil {
		return nil, nil, fmt.Errorf("cannot listen on %s", address)
	}
	p := &port{network: h.network, at: at, streams: make(chan net.Conn, backlog), packets: make(chan packet, backlog), closed: make(chan struct{})}
	h.network.ports[at] = p
	return p, p, nil
}

// Dial opens a stream. Across a cut it hangs, as TCP does.
func (h Host) Dial(ctx context.Context, address string) (net.Conn, error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	if _, arrives := h.network.route(h.ip, to.Addr(), 0, false); !arrives {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	p := h.network.find(to)
	if p == nil {
		return nil, errors.New("connection refused")
	}
	near, nearWire := net.Pipe()
	far, farWire := net.Pipe()
	from := netip.AddrPortFrom(h.ip, 1)
	go h.network.carry(nearWire, farWire, h.ip, to.Addr())
	go h.network.carry(farWire, nearWire, to.Addr(), h.ip)
	select {
	case p.streams <- stream{far, to, from}:
		return stream{near, from, to}, nil
	default:
		return nil, errors.Join(errors.New("connection refused"), near.Close(), far.Close())
	}
}

type packet struct {
	data []byte
	from netip.AddrPort
	due  time.Time
}

// carry moves one direction of a stream. A cut breaks the stream when it is next used.
func (n *Network) carry(in, out net.Conn, from, to netip.Addr) {
	flight := make(chan packet, backlog)
	go func() {
		defer out.Close()
		for chunk := range flight {
			time.Sleep(time.Until(chunk.due))
			_, _ = out.Write(chunk.data) // after the far end closes, the rest is dropped
		}
	}()
	defer close(flight)
	buffer := make([]byte, chunkSize)
	for {
		size, err := in.Read(buffer)
		due, arrives := n.route(from, to, size, false)
		if err != nil || !arrives {
			return
		}
		flight <- packet{data: append([]byte(nil), buffer[:size]...), due: due}
	}
}

type stream struct {
	net.Conn
	local, remote netip.AddrPort
}

func (s stream) LocalAddr() net.Addr  { return net.TCPAddrFromAddrPort(s.local) }
func (s stream) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(s.remote) }
