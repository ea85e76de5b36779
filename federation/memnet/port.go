package memnet

import (
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// port is both the listener and the packet socket of one address. Closing either closes both.
type port struct {
	network *Network
	at      netip.AddrPort
	streams chan net.Conn
	packets chan packet
	closed  chan struct{}
	closing sync.Once
}

func (p *port) Accept() (net.Conn, error) {
	select {
	case conn := <-p.streams:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *port) ReadFrom(buffer []byte) (int, net.Addr, error) {
	select {
	case got := <-p.packets:
		time.Sleep(time.Until(got.due))
		return copy(buffer, got.data), net.UDPAddrFromAddrPort(got.from), nil
	case <-p.closed:
		return 0, nil, net.ErrClosed
	}
}

func (p *port) WriteTo(data []byte, address net.Addr) (int, error) {
	to, err := netip.ParseAddrPort(address.String())
	if err != nil {
		return 0, err
	}
	due, arrives := p.network.route(p.at.Addr(), to.Addr(), len(data), true)
	if far := p.network.find(to); arrives && far != nil {
		select {
		case far.packets <- packet{slices.Clone(data), p.at, due}:
		default:
		}
	}
	return len(data), nil
}

func (p *port) Close() error {
	p.closing.Do(func() {
		p.network.mu.Lock()
		defer p.network.mu.Unlock()
		delete(p.network.ports, p.at)
		close(p.closed)
	})
	return nil
}

func (p *port) Addr() net.Addr                 { return net.TCPAddrFromAddrPort(p.at) }
func (p *port) LocalAddr() net.Addr            { return net.UDPAddrFromAddrPort(p.at) }
func (*port) SetDeadline(time.Time) error      { return nil }
func (*port) SetReadDeadline(time.Time) error  { return nil }
func (*port) SetWriteDeadline(time.Time) error { return nil }
