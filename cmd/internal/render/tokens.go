package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"aurum/agent/wire"
)

// Tokens lists a site's tokens.
func Tokens(to io.Writer, tokens *wire.Tokens) error {
	cells := func(token wire.Token) []string {
		expires := timeOr(token.Expires, "never") + label(token.Expired, " (expired)")
		return []string{token.Name, token.Role, token.Created.Format(time.RFC3339), expires, timeOr(token.LastUsed, "never"), permissions(token.SQL, token.SQLSources)}
	}
	return tableOf(to, tokens.Results, cells, Left("NAME"), Left("ROLE"), Left("CREATED"), Left("EXPIRES"), Left("LAST USED"), Left("PERMISSIONS"))
}

// TokensCSV lists a site's tokens.
func TokensCSV(to io.Writer, tokens *wire.Tokens) error {
	cells := func(token wire.Token) []string {
		return []string{token.Name, token.Role, token.Created.Format(time.RFC3339), permissions(token.SQL, token.SQLSources), timeOr(token.Expires, ""), timeOr(token.LastUsed, "")}
	}
	return csvOf(to, tokens.Results, cells, "name", "role", "created", "permissions", "expires", "last_used")
}

// SignedIn says who has signed in, with which rights, and for how long.
func SignedIn(to io.Writer, person *wire.Caller) error {
	rights := person.Role + label(person.SQL, " with "+permissions(person.SQL, person.SQLSources))
	_, err := fmt.Fprintln(to, Escape(fmt.Sprintf("Signed in as %s, %s, until %s.", person.Name, rights, person.Expires.Format(time.RFC3339))))
	return err
}

func permissions(sql bool, sources []string) string {
	return label(sql, "sql") + label(len(sources) > 0, " on "+strings.Join(sources, ", "))
}

func timeOr(at time.Time, otherwise string) string {
	if at.IsZero() {
		return otherwise
	}
	return at.Format(time.RFC3339)
}
