// Package auth says who calls an agent's API, and keeps the site's tokens and sessions.
package auth

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"aurum/agent/wire"
	"aurum/config"
)

// Role is how much a caller may do. Each role includes those before it.
type Role string

// The roles.
const (
	Reader  Role = "reader"
	Curator Role = "curator"
	Admin   Role = "admin"
)

// LocalName names a caller on loopback who gives no token. No token can have this name.
const LocalName = "local"

// rank is zero for an unknown role.
func (r Role) rank() int { return slices.Index(config.Roles(), string(r)) + 1 }

// Includes reports whether r may do all that least may. An unknown role on either side allows nothing.
func (r Role) Includes(least Role) bool { return least.rank() > 0 && r.rank() >= least.rank() }

func (r Role) check() error {
	if r.rank() == 0 {
		return refuse(wire.CodeBadRequest, "cannot make the token: the role must be %s, %s or %s, not %q", Reader, Curator, Admin, r)
	}
	return nil
}

// Caller is who made a request.
type Caller struct {
	Name string
	Role Role
	// SQL is the permission to read the rows of every source, which no role implies. SQLSources is that permission
	// for some sources only. It never comes with SQL, so code that overlooks it grants nothing.
	SQL        bool
	SQLSources []string
	// Expires is when the token or session ends. Zero means never.
	Expires time.Time
}

// String names the caller in a refusal.
func (c Caller) String() string {
	if c.IsPerson() || c.Name == LocalName {
		return c.Name
	}
	return "the token " + strconv.Quote(c.Name)
}

// Expired reports whether the token or session has run out.
func (c Caller) Expired() bool { return !c.Expires.IsZero() && !time.Now().Before(c.Expires) }

// ReadsRows reports whether the caller may read the rows of any source.
func (c Caller) ReadsRows() bool { return c.SQL || len(c.SQLSources) > 0 }

// MayRead reports whether the caller may read the rows of all these sources.
func (c Caller) MayRead(sources ...string) bool {
	return c.SQL || c.ReadsRows() && !slices.ContainsFunc(sources, func(source string) bool { return !slices.Contains(c.SQLSources, source) })
}

// CheckSQL refuses a caller who may read no rows at all.
func (c Caller) CheckSQL() error {
	switch {
	case c.ReadsRows():
		return nil
	case c.IsPerson():
		return refuse(wire.CodeForbidden, "this needs the permission sql, which no group of %s has: an admin gives it in api.sign_in.groups", c)
	}
	return refuse(wire.CodeForbidden, "this needs the permission sql, which %s lacks: an admin makes one with `aurumctl token create NAME --sql`", c)
}

// CheckRead refuses a caller who may not read something, such as a view, that holds rows of these sources.
func (c Caller) CheckRead(what string, sources ...string) error {
	if err := c.CheckSQL(); err != nil || c.MayRead(sources...) {
		return err
	}
	return refuse(wire.CodeForbidden, "%s may read only the rows of %s, and %s holds others", c, strings.Join(c.SQLSources, ", "), what)
}

type callerKey struct{}

// With returns a context that carries the caller.
func With(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// From returns a request's caller. Outside a request it is the zero Caller, who may do nothing.
func From(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}
