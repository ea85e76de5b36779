package api

import (
	"errors"
	"net/http"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

func (s *server) listTokens(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	tokens, err := s.tokens.List()
	if err != nil {
		return err
	}
	return writeJSON(w, TokenList(tokens))
}

func (s *server) createToken(w http.ResponseWriter, r *http.Request) error {
	var request wire.TokenRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	token, secret, err := s.tokens.Grant(auth.Caller{Name: request.Name, Role: auth.Role(request.Role), SQL: request.SQL})
	if err != nil {
		return tokenRefusal(err)
	}
	s.log.Info("token created", "name", token.Name, "role", token.Role, "sql", token.SQL, "by", auth.From(r.Context()).Name)
	return writeJSON(w, wire.NewToken{Answer: wire.Done(), Token: tokenOf(token), Secret: secret})
}

func (s *server) revokeToken(w http.ResponseWriter, r *http.Request) error {
	var revocation wire.Revocation
	if err := readJSON(w, r, &revocation); err != nil {
		return err
	}
	if err := s.tokens.Revoke(revocation.Name); err != nil {
		return tokenRefusal(err)
	}
	s.log.Info("token revoked", "name", revocation.Name, "by", auth.From(r.Context()).Name)
	return writeJSON(w, wire.Done())
}

// TokenList returns the answer that lists these tokens.
func TokenList(tokens []auth.Token) *wire.Tokens {
	list := &wire.Tokens{Answer: wire.Done(), Results: make([]wire.Token, len(tokens))}
	for i, token := range tokens {
		list.Results[i] = tokenOf(token)
	}
	return list
}

func tokenOf(token auth.Token) wire.Token {
	return wire.Token{Name: token.Name, Role: string(token.Role), Created: token.Created, SQL: token.SQL}
}

func tokenRefusal(err error) error {
	switch {
	case errors.Is(err, auth.ErrInvalid):
		return refuse(wire.CodeBadRequest, "%v", err)
	case errors.Is(err, auth.ErrNameTaken):
		return refuse(wire.CodeRefused, "%v", err)
	case errors.Is(err, auth.ErrNoSuchName):
		return refuse(wire.CodeName, "%v", err)
	}
	return err
}
