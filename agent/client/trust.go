package client

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
)

// transport returns what carries the requests.
func (o Options) transport() (http.RoundTripper, error) {
	if o.Transport != nil || o.CACert == "" {
		return o.Transport, nil
	}
	certificates, err := os.ReadFile(o.CACert)
	if err != nil {
		return nil, fmt.Errorf("cannot read the CA certificate: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("%s holds no certificate in PEM", o.CACert)
	}
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}, nil
}

// private reports whether what is sent to a URL is encrypted, or stays on this machine.
func private(target *url.URL) bool {
	address, _ := netip.ParseAddr(target.Hostname())
	return target.Scheme == "https" || target.Hostname() == "localhost" || address.IsLoopback()
}
