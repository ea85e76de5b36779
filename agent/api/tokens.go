package api

import (
	"context"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

func describeCaller(ctx context.Context) (wire.Caller, error) {
	caller := auth.From(ctx)
	return wire.Caller{Answer: wire.Done(), Name: caller.Name, Role: string(caller.Role), SQL: caller.SQL}, nil
}

// tokenAdmin answers the requests that manage the site's tokens.
type tokenAdmin struct{ store *auth.Store }

func (t tokenAdmin) list(context.Context) (*wire.Tokens, error) {
	tokens, err := t.store.List()
	return TokenList(tokens), err
}

func (t tokenAdmin) create(_ context.Context, request wire.TokenRequest) (wire.NewToken, error) {
	token, secret, err := t.store.Grant(auth.Caller{Name: request.Name, Role: auth.Role(request.Role), SQL: request.SQL})
	return wire.NewToken{Answer: wire.Done(), Token: tokenOf(token), Secret: secret}, err
}

func (t tokenAdmin) revoke(_ context.Context, revocation wire.Revocation) error {
	return t.store.Revoke(revocation.Name)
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
