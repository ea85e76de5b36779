package link

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"testing"
)

const secret = "the secret that all of them hold"

func endpoint(t *testing.T, seed string, conn net.Conn) *Endpoint {
	e, err := New(secret, NewSiteKey(seed), func(context.Context, string) (net.Conn, error) { return conn, nil }, nil)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// accept answers one stream, and gives the key that its sender proved.
func accept(t *testing.T, conn net.Conn) <-chan PublicKey {
	e, proved := endpoint(t, "acceptor", nil), make(chan PublicKey, 1)
	go func() {
		defer close(proved)
		stream := e.newStream(t.Context(), conn, tls.Server(conn, e.tls))
		if header, err := e.receiveHeader(stream); err == nil && Send(stream, "") == nil {
			proved <- header.From.Key
		}
	}()
	return proved
}

func TestBothEndsProveTheirKeys(t *testing.T) {
	near, far := net.Pipe()
	proved := accept(t, far)
	var acceptor PublicKey
	_, err := endpoint(t, "dialler", near).Dial(t.Context(), t.Context(), "", func(key PublicKey) (Header, error) {
		acceptor = key
		return Header{}, nil
	})
	if err != nil || acceptor != NewSiteKey("acceptor").Public() || <-proved != NewSiteKey("dialler").Public() {
		t.Fatal("the keys were not proved: ", err)
	}
}

func TestAHolderOfTheSecretCannotSitInBetween(t *testing.T) {
	near, front := net.Pipe()
	back, far := net.Pipe()
	accept(t, far)
	config := endpoint(t, "relay", nil).tls
	toDialler, toAcceptor := tls.Server(front, config), tls.Client(back, config)
	go func() { _, _ = io.Copy(toAcceptor, toDialler) }()
	go func() { _, _ = io.Copy(toDialler, toAcceptor) }()
	_, err := endpoint(t, "dialler", near).Dial(t.Context(), t.Context(), "", func(PublicKey) (Header, error) {
		t.Error("a header was about to go through the relay")
		return Header{}, nil
	})
	if !errors.Is(err, ErrUnproven) {
		t.Fatal(err)
	}
}

func TestAPacketOpensOnlyAtItsAddresseeAndOnlyWhileItsSenderIsTrusted(t *testing.T) {
	trusting := true
	sealer := func(seed string) *Sealer {
		return &Sealer{Key: NewSiteKey(seed), Salt: []byte(secret), Trusts: func(PublicKey) bool { return trusting }}
	}
	a, b, c := sealer("a"), sealer("b"), sealer("c")
	packet, _ := a.Seal(b.Key.Public(), []byte("alive"))
	if plain, from, ok := b.Open(packet); !ok || string(plain) != "alive" || from != a.Key.Public() || len(packet) != len(plain)+SealOverhead {
		t.Fatalf("it opens as %q", plain)
	}
	claimed := c.Key.Public()
	_, _, forged := b.Open(append(claimed[:], packet[keyBytes:]...))
	_, _, overheard := c.Open(packet)
	trusting = false
	_, _, late := b.Open(packet)
	if _, sent := a.Seal(b.Key.Public(), []byte("alive")); forged || overheard || late || sent {
		t.Error("forged, overheard, opened or sent without trust: ", forged, overheard, late, sent)
	}
}
