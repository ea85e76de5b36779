package gossip

import (
	"crypto/aes"
	"crypto/cipher"
	"net"
	"slices"

	"github.com/hashicorp/memberlist"
)

const streamPrefixBytes = 5 // memberlist's message type and length

// tap shows what gossip sends. memberlist encrypts before the transport sees anything, so the tap decrypts again.
type tap struct {
	cipher cipher.AEAD
	label  []byte
	show   func([]byte)
}

func newTap(options Options) (*tap, error) {
	block, err := aes.NewCipher(options.Key)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	return &tap{gcm, []byte(options.Federation), options.Tap}, err
}

func (t *tap) packet(packet []byte) {
	if sealed, _, err := memberlist.RemoveLabelHeaderFromPacket(packet); err == nil {
		t.open(nil, sealed)
	}
}

func (t *tap) open(prefix, sealed []byte) {
	if len(sealed) == 0 {
		return
	}
	if plain, err := t.cipher.Open(nil, nil, sealed[1:], slices.Concat(prefix, t.label)); err == nil { // [0] is a version
		t.show(plain)
	}
}

type tappedStream struct {
	net.Conn
	tap *tap
}

func (s tappedStream) Write(message []byte) (int, error) {
	if len(message) > streamPrefixBytes {
		s.tap.open(message[:streamPrefixBytes], message[streamPrefixBytes:])
	}
	return s.Conn.Write(message)
}
