package render

import (
	"io"
	"time"

	"aurum/agent/wire"
)

// Tokens lists a site's tokens.
func Tokens(to io.Writer, tokens *wire.Tokens) error {
	return tableOf(to, tokens.Results, tokenCells, Left("NAME"), Left("ROLE"), Left("CREATED"), Left("PERMISSIONS"))
}

// TokensCSV lists a site's tokens.
func TokensCSV(to io.Writer, tokens *wire.Tokens) error {
	return csvOf(to, tokens.Results, tokenCells, "name", "role", "created", "permissions")
}

func tokenCells(token wire.Token) []string {
	return []string{token.Name, token.Role, token.Created.Format(time.RFC3339), label(token.SQL, "sql")}
}
