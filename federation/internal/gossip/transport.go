package gossip

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/hashicorp/memberlist"
)

const (
	maxPacketBytes = 64 << 10
	readPause      = 10 * time.Millisecond // after an error, so that a broken socket does not spin
)

// transport runs memberlist on the member's one port.
type transport struct {
	options Options
	address netip.AddrPort
	tap     *tap
	packets chan *memberlist.Packet
	streams chan net.Conn
	ctx     context.Context
	cancel  context.CancelFunc
}

func newTransport(options Options, address netip.AddrPort) (t *transport, err error) {
	t = &transport{options: options, address: address, packets: make(chan *memberlist.Packet), streams: make(chan net.Conn)}
	if options.Tap != nil {
		if t.tap, err = newTap(options); err != nil {
			return nil, err
		}
	}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t, nil
}

func (t *transport) readPackets() {
	buffer := make([]byte, maxPacketBytes)
	for t.ctx.Err() == nil {
		size, from, err := t.options.Packets.ReadFrom(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(readPause)
		} else if size > 0 {
			select {
			case t.packets <- &memberlist.Packet{Buf: bytes.Clone(buffer[:size]), From: from, Timestamp: time.Now()}:
			case <-t.ctx.Done():
			}
		}
	}
}

func (t *transport) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	return t.address.Addr().AsSlice(), int(t.address.Port()), nil
}

func (t *transport) WriteTo(packet []byte, address string) (time.Time, error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return time.Time{}, err
	}
	if t.tap != nil {
		t.tap.packet(packet)
	}
	// A packet that cannot be sent counts as lost. Given the error, memberlist would skip its other ways to probe.
	if _, err := t.options.Packets.WriteTo(packet, net.UDPAddrFromAddrPort(to)); err != nil {
		t.options.Logger.Debug("cannot send a gossip packet", "to", address, "error", err)
	}
	return time.Now(), nil
}

func (t *transport) DialTimeout(address string, timeout time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	conn, err := t.options.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	return t.tapped(conn), nil
}

func (t *transport) tapped(conn net.Conn) net.Conn {
	if t.tap == nil {
		return conn
	}
	return tappedStream{conn, t.tap}
}

func (t *transport) PacketCh() <-chan *memberlist.Packet { return t.packets }
func (t *transport) StreamCh() <-chan net.Conn           { return t.streams }

func (t *transport) Shutdown() error {
	t.cancel()
	return t.options.Packets.Close()
}
