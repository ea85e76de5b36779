package config

import (
	"bytes"
	"crypto/tls"
	"net"
)

// API says where the HTTP API listens.
type API struct {
	Listen string `mapstructure:"listen"`
	// TLSCert and TLSKey are PEM files. Any address but loopback needs them, and tokens.
	TLSCert string `mapstructure:"tls_cert"`
	TLSKey  string `mapstructure:"tls_key"`
	// RequireTokens asks for tokens on loopback too.
	RequireTokens bool `mapstructure:"require_tokens"`
	// SignIn is nil where people have only tokens.
	SignIn *SignIn `mapstructure:"sign_in"`
}

// NeedsTokens reports whether a caller without a token is refused.
func (a API) NeedsTokens() bool { return a.RequireTokens || !a.onLoopback() }

// Certificate reads the API's certificate and key. It is nil if the API has no TLS. Every error is an *Error.
func (a API) Certificate() (*tls.Certificate, error) {
	if a.TLSCert == "" {
		return nil, nil
	}
	chain, err := readFile(a.TLSCert)
	if err != nil {
		return nil, keyError("api.tls_cert", "cannot read the file: %v", err)
	}
	// The library would skip a last block that is cut short, and serve a chain without it.
	if bytes.Count(chain, []byte("-----BEGIN")) != bytes.Count(chain, []byte("-----END")) {
		return nil, keyError("api.tls_cert", "the file ends within a certificate")
	}
	key, err := readFile(a.TLSKey)
	if err != nil {
		return nil, keyError("api.tls_key", "cannot read the file: %v", err)
	}
	certificate, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, keyError("api", "tls_cert and tls_key are not a certificate and its key in PEM: %v", err)
	}
	return &certificate, nil
}

func (a API) onLoopback() bool {
	host, _, _ := net.SplitHostPort(a.Listen)
	return isLoopback(host)
}

// validate blames a bad address on listenKey, the setting or flag that gave it.
func (a API) validate(listenKey string) error {
	if err := checkAddress(listenKey, a.Listen); err != nil {
		return err
	}
	switch {
	case (a.TLSCert == "") != (a.TLSKey == ""):
		return keyError("api", "give both tls_cert and tls_key, or neither")
	case a.TLSCert == "" && !a.onLoopback():
		return keyError(listenKey, "without api.tls_cert and api.tls_key the API listens on loopback only, such as %s", DefaultAPIListen)
	}
	return a.SignIn.validate()
}
