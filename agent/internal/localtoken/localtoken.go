// Package localtoken keeps the token by which an agent knows its own user, on systems that cannot tell who calls.
// The token lies in a file that only that user can read, named after the agent's address, and is new at each start.
// The package needs only the standard library, since agent/client imports it.
package localtoken

import (
	"crypto/rand"
	"errors"
	"fmt"
	"html"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Prefix tells a local token from a named one.
const Prefix = "aurum_local_"

const (
	tokenEnding = ".token"
	pageEnding  = ".html"
)

// path gives the name of an address's files, without their ending.
func path(address netip.AddrPort) (string, error) {
	cache, err := os.UserCacheDir()
	name := fmt.Sprintf("%s-%d", strings.ReplaceAll(address.Addr().Unmap().String(), ":", "_"), address.Port())
	return filepath.Join(cache, "aurum", "local", name), err
}

// Create stores a new token for the agent at an address. It also writes a page that takes a browser to the catalog
// with that token, and returns its URL. A link with the token in it would end up in logs and in the process list.
func Create(address netip.AddrPort, catalogURL string) (token, pageURL string, err error) {
	base, err := path(address)
	if err != nil {
		return "", "", err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(base), 0o700), Remove(address)); err != nil {
		return "", "", err
	}
	token = Prefix + rand.Text()
	page := fmt.Sprintf(`<!doctype html><title>Aurum</title><meta http-equiv="refresh" content="0;url=%s">`, html.EscapeString(catalogURL+"#token="+token))
	if err := errors.Join(os.WriteFile(base+tokenEnding, []byte(token), 0o600), os.WriteFile(base+pageEnding, []byte(page), 0o600)); err != nil {
		return "", "", err
	}
	link := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(base+pageEnding), "/")}
	return token, link.String(), nil
}

// Remove deletes an address's files, if there are any.
func Remove(address netip.AddrPort) error {
	base, err := path(address)
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(base+tokenEnding), os.RemoveAll(base+pageEnding))
}

// Find returns the token of this user's agent at a URL, and the only address that may be sent it. The name localhost
// stands for two addresses, and another user may listen on the other one. Without such an agent the token is empty.
func Find(agent *url.URL) (token string, address netip.AddrPort) {
	hosts := []string{agent.Host}
	if strings.EqualFold(agent.Hostname(), "localhost") {
		hosts = []string{"127.0.0.1:" + agent.Port(), "[::1]:" + agent.Port()}
	}
	for _, host := range hosts {
		address, err := netip.ParseAddrPort(host)
		if err != nil || !address.Addr().IsLoopback() {
			continue
		}
		if base, err := path(address); err == nil {
			if token, err := os.ReadFile(base + tokenEnding); err == nil {
				return string(token), address
			}
		}
	}
	return "", netip.AddrPort{}
}
