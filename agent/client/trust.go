package client

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"

	"aurum/agent/internal/localtoken"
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

// localUser adds the local token of this user's agent, if it has one. The token changes when the agent restarts.
type localUser struct{ next http.RoundTripper }

func (l localUser) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Header.Get("Authorization") != "" {
		return l.next.RoundTrip(request)
	}
	token, address := localtoken.Find(request.URL)
	response, err := l.next.RoundTrip(withToken(request, token, address))
	if err != nil || response.StatusCode != http.StatusUnauthorized {
		return response, err
	}
	// An agent that is starting listens before it has stored its token.
	newer, address := localtoken.Find(request.URL)
	if newer == "" || newer == token {
		return response, nil
	}
	_ = response.Body.Close()
	again := withToken(request, newer, address)
	if request.GetBody != nil {
		if again.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	return l.next.RoundTrip(again)
}

func withToken(request *http.Request, token string, address netip.AddrPort) *http.Request {
	if token == "" {
		return request
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	if request.URL.Scheme == "http" { // with TLS, the certificate proves who listens, and needs the name
		request.URL.Host = address.String()
	}
	return request
}
