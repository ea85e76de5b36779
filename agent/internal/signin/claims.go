package signin

import (
	"context"
	"crypto/subtle"
	"errors"
	"maps"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// claims is what the provider says of a person.
type claims map[string]any

// identify checks the ID token of a grant, and returns its person with the end of their session.
// The device flow has no nonce.
func (s *Service) identify(ctx context.Context, p *provider, granted *oauth2.Token, nonce string) (auth.Caller, error) {
	subject, said, err := s.verify(ctx, p, granted, nonce)
	if err != nil {
		s.log.Warn("an ID token was refused", "cause", cut(err))
		return auth.Caller{}, refuse(wire.CodeUnauthorized, "the provider's ID token is refused: %s", cut(err))
	}
	nameClaim, groupsClaim := s.settings.NameClaim, s.settings.GroupsClaim
	// Some providers keep their ID tokens short, and give the rest on request.
	if (said[nameClaim] == nil || said[groupsClaim] == nil) && p.UserInfoEndpoint() != "" {
		more, err := p.userInfo(ctx, granted, subject)
		if err != nil {
			return auth.Caller{}, s.failure(err)
		}
		maps.Copy(more, said)
		said = more
	}
	name, _ := said[nameClaim].(string)
	switch verified := said["email_verified"]; {
	case name == "":
		return auth.Caller{}, refuse(wire.CodeForbidden, "the provider gives no claim %q to name you by: an admin may need to set api.sign_in.scopes or name_claim", nameClaim)
	case nameClaim == "email" && (verified == false || verified == "false"):
		return auth.Caller{}, refuse(wire.CodeForbidden, "the provider has not verified your email address, so it cannot stand for you here")
	}
	person, err := auth.Person(name, said.list(groupsClaim), s.settings.Groups)
	person.Expires = time.Now().Add(s.settings.Session).UTC()
	return person, err
}

func (s *Service) verify(ctx context.Context, p *provider, granted *oauth2.Token, nonce string) (subject string, said claims, err error) {
	raw, _ := granted.Extra("id_token").(string)
	if raw == "" {
		return "", nil, errors.New("there is none")
	}
	token, err := p.Verifier(&oidc.Config{ClientID: s.settings.ClientID}).Verify(ctx, raw)
	if err != nil {
		return "", nil, err
	}
	if nonce != "" && subtle.ConstantTimeCompare([]byte(token.Nonce), []byte(nonce)) != 1 {
		return "", nil, errors.New("its nonce belongs to another sign-in")
	}
	if err := token.Claims(&said); err != nil {
		return "", nil, err
	}
	if party, named := said["azp"]; named && party != s.settings.ClientID {
		return "", nil, errors.New("it was issued to another client")
	}
	return token.Subject, said, nil
}

func (p *provider) userInfo(ctx context.Context, granted *oauth2.Token, subject string) (claims, error) {
	info, err := p.UserInfo(p.through(ctx), oauth2.StaticTokenSource(granted))
	if err != nil {
		// The library's error holds the answer's body, which may repeat the access token.
		return nil, errors.New("the ID token lacks the name or the groups, and the userinfo endpoint failed")
	}
	if info.Subject != subject {
		return nil, errors.New("the userinfo endpoint describes someone else")
	}
	said := claims{}
	return said, info.Claims(&said)
}

// list reads a claim that is a list of texts, or one text.
func (c claims) list(name string) (texts []string) {
	items, isList := c[name].([]any)
	if !isList {
		items = []any{c[name]}
	}
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
