// Package signin learns who someone is from an OpenID Connect provider: by the code flow for the page, and by the
// device flow for the terminal. The agent fetches every ID token itself, and takes none from a caller.
package signin

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/config"
)

// The limits of signing in.
const (
	// TimeLimit is how long a person has, from the start of a sign-in to its end.
	TimeLimit = 15 * time.Minute
	// ProviderTimeLimit is how long one step waits for the provider.
	ProviderTimeLimit = 10 * time.Second
	// MaxSteps is how many steps may wait for the provider at once. Anyone can start one.
	MaxSteps = 32
)

// Service signs people in at one site. It calls the provider only when someone does.
type Service struct {
	// Sessions are those of the people who have signed in.
	Sessions auth.Sessions

	settings config.SignIn
	log      *slog.Logger
	tickets  tickets
	steps    chan struct{}
	known    atomic.Pointer[provider] // as it was at the last start of a sign-in
}

// New returns the service for some settings, or nil without any.
func New(settings *config.SignIn, log *slog.Logger) *Service {
	if settings == nil {
		return nil
	}
	return &Service{settings: settings.OrDefaults(), log: log, tickets: newTickets(), steps: make(chan struct{}, MaxSteps)}
}

// Provider is the provider's host, to show to people.
func (s *Service) Provider() string {
	issuer, err := url.Parse(s.settings.Issuer)
	if err != nil {
		return s.settings.Issuer
	}
	return issuer.Host
}

// step takes one of the places, until leave is called.
func (s *Service) step(ctx context.Context) (limited context.Context, leave func(), err error) {
	select {
	case s.steps <- struct{}{}:
	default:
		return nil, nil, refuse(wire.CodeBusy, "%d sign-ins already wait for the provider: try again", MaxSteps)
	}
	limited, cancel := context.WithTimeout(ctx, ProviderTimeLimit)
	return limited, func() {
		cancel()
		<-s.steps
	}, nil
}

// Start begins the code flow. The provider sends the browser back to the page at redirect.
func (s *Service) Start(ctx context.Context, redirect string) (wire.SignInStart, error) {
	ctx, leave, err := s.step(ctx)
	if err != nil {
		return wire.SignInStart{}, err
	}
	defer leave()
	p, err := s.discover(ctx)
	if err != nil {
		return wire.SignInStart{}, err
	}
	t := ticket{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Redirect: redirect}
	link := p.oauth(redirect).AuthCodeURL(t.State, oidc.Nonce(t.Nonce), oauth2.S256ChallengeOption(t.Verifier))
	return wire.SignInStart{Answer: wire.Done(), URL: link, Ticket: s.tickets.seal(codeFlow, t)}, nil
}

// Finish ends the code flow with what the provider sent back.
func (s *Service) Finish(ctx context.Context, back wire.SignInReturn) (auth.Caller, error) {
	t, err := s.tickets.open(codeFlow, back.Ticket)
	switch {
	case err != nil:
		return auth.Caller{}, err
	case subtle.ConstantTimeCompare([]byte(t.State), []byte(back.State)) != 1:
		return auth.Caller{}, refuse(wire.CodeUnauthorized, "the provider's answer belongs to another sign-in, as its state differs: start again")
	case back.Issuer != "" && back.Issuer != s.settings.Issuer:
		return auth.Caller{}, refuse(wire.CodeUnauthorized, "the answer comes from another issuer than %s", s.settings.Issuer)
	case back.Error != "":
		return auth.Caller{}, refuse(wire.CodeUnauthorized, "the provider did not sign you in: %.60q", back.Error)
	}
	ctx, leave, err := s.step(ctx)
	if err != nil {
		return auth.Caller{}, err
	}
	defer leave()
	p := s.known.Load()
	granted, err := p.oauth(t.Redirect).Exchange(p.through(ctx), back.Code, oauth2.VerifierOption(t.Verifier))
	if err != nil {
		return auth.Caller{}, s.failure(err)
	}
	return s.identify(ctx, p, granted, t.Nonce)
}

func refuse(code, format string, args ...any) error {
	return &wire.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
