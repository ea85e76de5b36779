// Package auth says who calls an agent's API, and keeps the site's tokens.
package auth

import (
	"context"
	"slices"

	"aurum/agent/wire"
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
func (r Role) rank() int { return slices.Index([]Role{Reader, Curator, Admin}, r) + 1 }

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
	// SQL is the permission to read rows, which no role implies.
	SQL bool
}

// CheckSQL refuses a caller who may not read rows.
func (c Caller) CheckSQL() error {
	if c.SQL {
		return nil
	}
	return refuse(wire.CodeForbidden, "this needs the permission sql, which the token %q lacks: an admin makes one with `aurumctl token create NAME --sql`", c.Name)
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
