// Package tokenflags declares the limits that `token create` takes, in aurumd and aurumctl alike.
package tokenflags

import (
	"errors"

	"github.com/spf13/pflag"

	"aurum/agent/wire"
)

// Add declares the flags that fill in a request.
func Add(flags *pflag.FlagSet, request *wire.TokenRequest) {
	flags.BoolVar(&request.SQL, "sql", false, "let the token read rows with SQL, which no role does")
	flags.StringArrayVar(&request.SQLSources, "sql-source", nil, "let the token read the rows of this `SOURCE` only; repeatable")
	flags.Func("expires", "end the token after this `DURATION`, such as 12h or 90d (default never)", func(text string) error {
		if request.ExpiresIn = text; text == "" { // an unset variable must not make a token for ever
			return errors.New("give a duration, such as 12h or 90d")
		}
		return nil
	})
}
