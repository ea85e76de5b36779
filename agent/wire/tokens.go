package wire

import "time"

// Token is an API token, without its secret.
type Token struct {
	Name    string    `json:"name"`
	Role    string    `json:"role"`
	Created time.Time `json:"created"`
	// SQL says that it may read rows: of SQLSources if there are any, and else of every source.
	SQL        bool     `json:"sql"`
	SQLSources []string `json:"sql_sources,omitempty"`
	// Expires is left out if it never does.
	Expires time.Time `json:"expires,omitzero"`
	Expired bool      `json:"expired,omitempty"`
	// LastUsed may be a minute behind. It is left out if no use is known.
	LastUsed time.Time `json:"last_used,omitzero"`
}

// Tokens lists a site's tokens.
type Tokens struct {
	Answer
	Results []Token `json:"results"`
}

// TokenRequest asks for a new token.
type TokenRequest struct {
	Name string `json:"name"`
	Role string `json:"role"`
	// SQL lets the token read rows.
	SQL bool `json:"sql,omitempty"`
	// SQLSources lets it read the rows of these sources only, with or without SQL.
	SQLSources []string `json:"sql_sources,omitzero"`
	// ExpiresIn is a duration such as 12h or 90d. Without it the token never expires.
	ExpiresIn string `json:"expires_in,omitempty"`
}

// NewToken is the only answer that ever holds a token's secret.
type NewToken struct {
	Answer
	Token
	Secret string `json:"token"`
}

// Revocation asks for a token to be revoked, or for a person's sessions to end.
type Revocation struct {
	Name string `json:"name"`
}
