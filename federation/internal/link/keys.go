package link

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/big"
)

const keyBytes = 32

// ErrWrongSecret says that the other end's identity does not come from the same secret.
var ErrWrongSecret = errors.New("it has a different federation.secret")

// DeriveKey derives the key for one purpose. It reveals nothing of the secret, or of the keys for other purposes.
func DeriveKey(secret, purpose string) []byte {
	key, err := hkdf.Key(sha256.New, []byte(secret), []byte("aurum federation"), purpose, keyBytes)
	if err != nil {
		panic(err) // only for a length that HKDF cannot give
	}
	return key
}

// mutualTLS serves both ends. Each proves that it holds the one key that the secret gives, so there is no chain, name
// or date to check. Which site it is, it proves next, with its SiteKey.
func mutualTLS(secret string) (*tls.Config, error) {
	private := ed25519.NewKeyFromSeed(DeriveKey(secret, "tls identity"))
	public := private.Public().(ed25519.PublicKey)
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		MinVersion:             tls.VersionTLS13,
		Certificates:           []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		ClientAuth:             tls.RequireAnyClientCert,
		SessionTicketsDisabled: true,
		InsecureSkipVerify:     true, // VerifyConnection pins the key instead
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !public.Equal(state.PeerCertificates[0].PublicKey) {
				return ErrWrongSecret
			}
			return nil
		},
	}, nil
}
