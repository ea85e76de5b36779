package link

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base32"
	"errors"
	"slices"
	"strings"
)

const (
	fingerprintBytes = 20
	fingerprintGroup = 4
)

// ErrUnproven says that the other end named a key and does not hold it.
var ErrUnproven = errors.New("it cannot prove that it holds its site's key")

// PublicKey is the public half of a site's X25519 key.
type PublicKey [keyBytes]byte

// Fingerprint names the key in the log, and for people.
func (k PublicKey) Fingerprint() string {
	sum := sha256.Sum256(k[:])
	var groups []string
	for group := range slices.Chunk([]byte(base32.StdEncoding.EncodeToString(sum[:fingerprintBytes])), fingerprintGroup) {
		groups = append(groups, string(group))
	}
	return strings.ToLower(strings.Join(groups, "-"))
}

// SiteKey is the key that only one site holds.
type SiteKey struct{ private *ecdh.PrivateKey }

// NewSiteKey derives a key from a random seed.
func NewSiteKey(seed string) SiteKey {
	private, err := ecdh.X25519().NewPrivateKey(DeriveKey(seed, "site key"))
	if err != nil {
		panic(err) // only for another length
	}
	return SiteKey{private}
}

// Public returns the half that others know.
func (k SiteKey) Public() PublicKey { return PublicKey(k.private.PublicKey().Bytes()) }

// ciphers are what two sites, and nobody else, can derive: one for each direction.
type ciphers struct{ sending, receiving cipher.AEAD }

func (k SiteKey) ciphersWith(other PublicKey, salt []byte) (pair ciphers, _ error) {
	public, err := ecdh.X25519().NewPublicKey(other[:])
	if err != nil {
		return pair, err
	}
	shared, err := k.private.ECDH(public)
	if err != nil {
		return pair, err
	}
	if pair.sending, err = directed(shared, salt, k.Public(), other); err == nil {
		pair.receiving, err = directed(shared, salt, other, k.Public())
	}
	return pair, err
}

func directed(shared, salt []byte, from, to PublicKey) (cipher.AEAD, error) {
	key, err := hkdf.Key(sha256.New, shared, salt, string(from[:])+string(to[:]), keyBytes)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// proofs show each end of one TLS connection that the other holds its key. They are worthless on any other connection,
// so someone who has the secret cannot sit in between.
type proofs struct {
	ciphers
	own, other []byte
}

// The two ends prove different things, so that an end cannot be handed its own proof back.
const (
	asDialler  = "dialler"
	asAcceptor = "acceptor"
)

func (k SiteKey) proofsOn(conn *tls.Conn, other PublicKey, ownRole, otherRole string) (proofs, error) {
	state := conn.ConnectionState()
	binding, err := state.ExportKeyingMaterial("EXPORTER-aurum-site-key", nil, keyBytes)
	if err != nil {
		return proofs{}, err
	}
	pair, err := k.ciphersWith(other, binding)
	if err != nil {
		return proofs{}, ErrUnproven
	}
	return proofs{pair, []byte(ownRole), []byte(otherRole)}, nil
}

func (p proofs) give() []byte { return p.sending.Seal(nil, nil, nil, p.own) }

func (p proofs) check(proof []byte) error {
	if _, err := p.receiving.Open(nil, nil, proof, p.other); err != nil {
		return ErrUnproven
	}
	return nil
}
