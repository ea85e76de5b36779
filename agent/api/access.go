package api

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// admit returns the caller of a request, if that caller has the least role.
func (s *server) admit(r *http.Request, least auth.Role) (auth.Caller, error) {
	if err := s.checkPage(r); err != nil {
		return auth.Caller{}, err
	}
	caller, err := s.identify(r)
	if err == nil && !caller.Role.Includes(least) {
		err = refuse(wire.CodeForbidden, "%s needs the role %s, and the token %q has the role %s", r.URL.Path, least, caller.Name, caller.Role)
	}
	return caller, err
}

// checkPage keeps web pages out: a rebound DNS name shows in Host, and another site's script in Origin.
// Where tokens are required any Host will do, since a browser never adds a bearer token by itself.
func (s *server) checkPage(r *http.Request) error {
	if !s.requireTokens && !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return refuse(wire.CodeForbidden, "the host %q is refused: ask for localhost or a loopback address", r.Host)
	}
	own := "http://" + r.Host
	if r.TLS != nil {
		own = "https://" + r.Host
	}
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, own) {
		return refuse(wire.CodeForbidden, "requests from the origin %q are refused", origin)
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func (s *server) identify(r *http.Request) (auth.Caller, error) {
	given := r.Header.Values("Authorization")
	if len(given) == 0 {
		if s.requireTokens {
			return auth.Caller{}, refuse(wire.CodeUnauthorized, "this agent needs a token; `aurumd token create` makes one on its host")
		}
		return auth.Caller{Name: auth.LocalName, Role: auth.Admin, SQL: true}, nil
	}
	scheme, secret, _ := strings.Cut(given[0], " ")
	if len(given) > 1 || !strings.EqualFold(scheme, "Bearer") {
		return auth.Caller{}, refuse(wire.CodeUnauthorized, "send one header of the form Authorization: Bearer TOKEN")
	}
	caller, err := s.tokens.Identify(strings.TrimSpace(secret))
	switch {
	case errors.Is(err, auth.ErrWrongToken):
		return caller, refuse(wire.CodeUnauthorized, "%v", err)
	case err != nil: // the caller is a stranger still, so the cause goes to the log only
		s.log.Error("cannot check a token", "error", err)
		return caller, refuse(wire.CodeInternal, "the agent cannot read its tokens: see its log")
	}
	return caller, nil
}
