package api

import (
	"context"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/config"
)

func describeCaller(ctx context.Context) (wire.Caller, error) {
	return callerOf(auth.From(ctx)), nil
}

func callerOf(caller auth.Caller) wire.Caller {
	return wire.Caller{
		Answer: wire.Done(), Name: caller.Name, Role: string(caller.Role), SQL: caller.ReadsRows(), SQLSources: caller.SQLSources,
		Person: caller.IsPerson(), Expires: caller.Expires.Truncate(time.Second),
	}
}

// tokenAdmin answers the requests that manage the site's tokens.
type tokenAdmin struct {
	store    *auth.Store
	settings func() *config.Config
}

func (t tokenAdmin) list(context.Context) (*wire.Tokens, error) {
	tokens, err := t.store.List()
	return TokenList(tokens), err
}

func (t tokenAdmin) create(_ context.Context, request wire.TokenRequest) (wire.NewToken, error) {
	var settings *config.Config
	if t.settings != nil {
		settings = t.settings()
	}
	holder, err := auth.Holder(request, settings)
	if err != nil {
		return wire.NewToken{}, err
	}
	token, secret, err := t.store.Grant(holder)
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
	holder := token.Holder()
	return wire.Token{
		Name: token.Name, Role: string(token.Role), Created: token.Created, SQL: holder.ReadsRows(), SQLSources: token.SQLSources,
		Expires: token.Expires.Truncate(time.Second), Expired: holder.Expired(), LastUsed: token.LastUsed,
	}
}
