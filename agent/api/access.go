package api

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"aurum/agent/auth"
	"aurum/agent/internal/localtoken"
	"aurum/agent/wire"
)

// anyLocalUser stands for a role on a route that any token may call and, unless tokens are required, any user of the machine.
const anyLocalUser auth.Role = "any local user"

// admit returns the caller of a request, if that caller has the least role.
func (s *server) admit(r *http.Request, least auth.Role) (auth.Caller, error) {
	if err := s.checkPage(r); err != nil {
		return auth.Caller{}, err
	}
	caller, err := s.identify(r, least == anyLocalUser)
	if err == nil && least != anyLocalUser && !caller.Role.Includes(least) {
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

func (s *server) identify(r *http.Request, anyUser bool) (auth.Caller, error) {
	secret := ""
	if given := r.Header.Values("Authorization"); len(given) > 0 {
		scheme, rest, _ := strings.Cut(given[0], " ")
		if secret = strings.TrimSpace(rest); len(given) > 1 || !strings.EqualFold(scheme, "Bearer") || secret == "" {
			return auth.Caller{}, refuse(wire.CodeUnauthorized, "send one header of the form Authorization: Bearer TOKEN")
		}
	}
	// A local token may be left from an agent that crashed, so a wrong one counts as none.
	if secret == "" || strings.HasPrefix(secret, localtoken.Prefix) {
		if s.requireTokens {
			return auth.Caller{}, refuse(wire.CodeUnauthorized, "this agent needs a token; `aurumd token create` makes one on its host")
		}
		if anyUser {
			return auth.Caller{}, nil
		}
		if s.local != nil {
			if err := s.local(r, secret); err != nil {
				return auth.Caller{}, refuse(wire.CodeUnauthorized, "%v", err)
			}
		}
		return auth.Caller{Name: auth.LocalName, Role: auth.Admin, SQL: true}, nil
	}
	caller, err := s.tokens.Identify(secret)
	switch {
	case errors.Is(err, auth.ErrWrongToken):
		return caller, refuse(wire.CodeUnauthorized, "%v", err)
	case err != nil: // the caller is a stranger still, so the cause goes to the log only
		s.log.Error("cannot check a token", "error", err)
		return caller, refuse(wire.CodeInternal, "the agent cannot read its tokens: see its log")
	}
	return caller, nil
}
