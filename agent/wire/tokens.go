package wire

import "time"

// Token is an API token, without its secret.
type Token struct {
	Name    string    `json:"name"`
	Role    string    `json:"role"`
	Created time.Time `json:"created"`
	SQL     bool      `json:"sql"`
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
}

// NewToken is the only answer that ever holds a token's secret.
type NewToken struct {
	Answer
	Token
	Secret string `json:"token"`
}

// Revocation asks for a token to be revoked.
type Revocation struct {
	Name string `json:"name"`
}
