package link

import "sync"

// SealOverhead is what sealing adds to a packet: the sender's key, a nonce and a tag.
const SealOverhead = keyBytes + 12 + 16

// Sealer encrypts each packet for the one site that it goes to, so that the secret neither opens nor forges any.
type Sealer struct {
	Key SiteKey
	// Salt must be the same at both ends.
	Salt []byte
	// Trusts says which keys packets may go to, and come from.
	Trusts func(PublicKey) bool

	known sync.Map // PublicKey → ciphers
}

// Seal returns the packet to send, unless the key is not trusted.
func (s *Sealer) Seal(to PublicKey, plain []byte) ([]byte, bool) {
	pair, ok := s.ciphersWith(to)
	if !ok {
		return nil, false
	}
	s.known.LoadOrStore(to, pair)
	own := s.Key.Public()
	return pair.sending.Seal(own[:], nil, plain, nil), true
}

// Open returns what a trusted site sealed for this one.
func (s *Sealer) Open(packet []byte) (plain []byte, from PublicKey, ok bool) {
	if len(packet) <= SealOverhead {
		return nil, from, false
	}
	from = PublicKey(packet[:keyBytes])
	pair, ok := s.ciphersWith(from)
	if !ok {
		return nil, from, false
	}
	plain, err := pair.receiving.Open(nil, nil, packet[keyBytes:], nil)
	if err == nil {
		s.known.LoadOrStore(from, pair)
	}
	return plain, from, err == nil
}

func (s *Sealer) ciphersWith(other PublicKey) (ciphers, bool) {
	if !s.Trusts(other) {
		return ciphers{}, false
	}
	if pair, found := s.known.Load(other); found {
		return pair.(ciphers), true
	}
	pair, err := s.Key.ciphersWith(other, s.Salt)
	return pair, err == nil
}
