package gossip

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"

	"aurum/federation/internal/link"
)

const (
	maxPacketBytes = 64 << 10
	readPause      = 10 * time.Millisecond // after an error, so that a broken socket does not spin
)

// transport runs memberlist on the member's one port.
type transport struct {
	options Options
	address netip.AddrPort
	keyAt   func(address string) (link.PublicKey, bool)
	// senders holds the key of each address that a packet came from, to answer an instance that gossip has not named yet.
	senders sync.Map
	packets chan *memberlist.Packet
	streams chan net.Conn
	ctx     context.Context
	cancel  context.CancelFunc
}

func newTransport(options Options, address netip.AddrPort, keyAt func(string) (link.PublicKey, bool)) *transport {
	t := &transport{options: options, address: address, keyAt: keyAt, packets: make(chan *memberlist.Packet), streams: make(chan net.Conn)}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t
}

func (t *transport) readPackets() {
	buffer := make([]byte, maxPacketBytes)
	for t.ctx.Err() == nil {
		size, from, err := t.options.Packets.ReadFrom(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(readPause)
		} else if plain, key, ok := t.options.Sealer.Open(buffer[:size]); ok {
			t.senders.Store(from.String(), key)
			select {
			case t.packets <- &memberlist.Packet{Buf: plain, From: from, Timestamp: time.Now()}:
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
	// A packet that cannot be sent counts as lost. Given the error, memberlist would skip its other ways to probe.
	key, known := t.keyAt(address)
	if sender, heard := t.senders.Load(address); !known && heard {
		key, known = sender.(link.PublicKey)
	}
	if !known {
		return time.Now(), nil
	}
	sealed, trusted := t.options.Sealer.Seal(key, packet)
	if !trusted {
		return time.Now(), nil
	}
	if t.options.Tap != nil {
		t.options.Tap(packet)
	}
	if _, err := t.options.Packets.WriteTo(sealed, net.UDPAddrFromAddrPort(to)); err != nil {
		t.options.Logger.Debug("cannot send a gossip packet", "to", address, "error", err)
	}
	return time.Now(), nil
}

func (t *transport) DialTimeout(address string, timeout time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	return t.options.Dial(ctx, address)
}

func (t *transport) PacketCh() <-chan *memberlist.Packet { return t.packets }
func (t *transport) StreamCh() <-chan net.Conn           { return t.streams }

func (t *transport) Shutdown() error {
	t.cancel()
	return t.options.Packets.Close()
}
