//go:build !unix

package sql

import (
	"context"

	"github.com/ncruces/go-sqlite3"
)

// haltWhenDone does nothing here, so a statement stops only between two calls of functions.
func haltWhenDone(context.Context, *sqlite3.Conn) (release func()) { return func() {} }
