package api

import (
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"aurum/agent/auth"
	"aurum/agent/internal/localtoken"
	"aurum/agent/internal/signin"
	"aurum/agent/wire"
)

// gate decides who calls, and whether they may.
type gate struct {
	tokens        *auth.Store
	signIn        *signin.Service // nil: only tokens
	requireTokens bool
	local         auth.LocalCheck
	log           *slog.Logger
}

// admit returns the caller of a request, and an error unless that caller may use the route.
func (g gate) admit(r *http.Request, route *route) (auth.Caller, error) {
	if err := g.checkPage(r); err != nil || route.strangers {
		return auth.Caller{}, err
	}
	caller, err := g.identify(r, route)
	switch {
	case err != nil:
	case !caller.Role.Includes(route.role):
		err = refuse(wire.CodeForbidden, "%s needs the role %s, and %s has the role %s", r.URL.Path, route.role, caller, caller.Role)
	case route.needsSQL:
		err = caller.CheckSQL()
	}
	return caller, err
}

// checkPage keeps web pages out: a rebound DNS name shows in Host, and another site's script in Origin.
// Where tokens are required any Host will do, since a browser never adds a bearer token by itself.
func (g gate) checkPage(r *http.Request) error {
	if !g.requireTokens && !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return refuse(wire.CodeForbidden, "the host %q is refused: ask for localhost or a loopback address", r.Host)
	}
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, ownOrigin(r)) {
		return refuse(wire.CodeForbidden, "requests from the origin %q are refused", origin)
	}
	return nil
}

func ownOrigin(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// bearerOf returns the secret that a request carries, if any.
func bearerOf(r *http.Request) (secret string, err error) {
	if given := r.Header.Values("Authorization"); len(given) > 0 {
		scheme, rest, _ := strings.Cut(given[0], " ")
		if secret = strings.TrimSpace(rest); len(given) > 1 || !strings.EqualFold(scheme, "Bearer") || secret == "" {
			return "", refuse(wire.CodeUnauthorized, "send one header of the form Authorization: Bearer TOKEN")
		}
	}
	return secret, nil
}

func (g gate) identify(r *http.Request, route *route) (auth.Caller, error) {
	secret, err := bearerOf(r)
	if err != nil {
		return auth.Caller{}, err
	}
	// A local token may be left from an agent that crashed, so a wrong one counts as none.
	if secret == "" || strings.HasPrefix(secret, localtoken.Prefix) {
		if g.requireTokens {
			return auth.Caller{}, g.unknown("this agent needs a token; `aurumd token create` makes one on its host")
		}
		if route.anyLocalUser {
			return auth.Caller{Role: auth.Reader}, nil
		}
		if g.local != nil {
			if err := g.local(r, secret); err != nil {
				return auth.Caller{}, g.unknown(err.Error())
			}
		}
		return auth.Caller{Name: auth.LocalName, Role: auth.Admin, SQL: true}, nil
	}
	identify := g.tokens.Identify
	if g.signIn != nil && auth.IsSession(secret) {
		identify = g.signIn.Sessions.Identify
	}
	caller, err := identify(secret)
	switch {
	case errors.Is(err, auth.ErrWrongToken), errors.Is(err, auth.ErrExpiredToken), errors.Is(err, auth.ErrNoSession):
		return caller, refuse(wire.CodeUnauthorized, "%v", err)
	case err != nil: // the caller is not known yet, so the cause goes to the log only
		g.log.Error("cannot check a token", "error", err)
		return caller, refuse(wire.CodeInternal, "the agent cannot read its tokens: see its log")
	}
	return caller, nil
}

// unknown refuses a caller who gave nothing. Where people can sign in, that is the advice.
func (g gate) unknown(withTokensOnly string) error {
	if g.signIn != nil {
		return refuse(wire.CodeUnauthorized, "this agent needs you to sign in, or to give a token")
	}
	return refuse(wire.CodeUnauthorized, "%s", withTokensOnly)
}
