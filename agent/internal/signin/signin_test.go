package signin

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"aurum/agent/auth"
	"aurum/agent/auth/providertest"
	"aurum/agent/wire"
	"aurum/config"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type fixture struct {
	*Service
	provider *providertest.Provider
	log      *strings.Builder
}

func start(t *testing.T, public bool, edit func(*config.SignIn)) fixture {
	provider := must(providertest.Start(providertest.Options{People: map[string][]string{"ana": {"staff"}}, Public: public}))
	t.Cleanup(func() { provider.Close() })
	settings, log := provider.Settings(config.Group{Name: "staff", Role: "reader"}), new(strings.Builder)
	if edit != nil {
		edit(settings)
	}
	return fixture{New(settings, slog.New(slog.NewTextHandler(log, nil))), provider, log}
}

func (f fixture) comeBack(t *testing.T) wire.SignInReturn {
	begun := must(f.Start(t.Context(), "https://site.example/"))
	back := must(f.provider.Authorize(begun.URL, "ana"))
	return wire.SignInReturn{Ticket: begun.Ticket, State: back.Get("state"), Code: back.Get("code")}
}

func (f fixture) byDevice(t *testing.T) (auth.Caller, error) {
	begun := must(f.StartDevice(t.Context()))
	if _, err := f.PollDevice(t.Context(), begun.Ticket); !errors.Is(err, ErrPending) {
		t.Errorf("before the person answers: %v", err)
	}
	must(0, f.provider.Approve(begun.UserCode, "ana"))
	return f.PollDevice(t.Context(), begun.Ticket)
}

func TestBothFlowsWorkWithAndWithoutASecret(t *testing.T) {
	for _, public := range []bool{false, true} {
		f := start(t, public, nil)
		back := f.comeBack(t)
		for _, person := range []auth.Caller{must(f.Finish(t.Context(), back)), must(f.byDevice(t))} {
			if person.Name != "ana@example.org (person)" || person.Role != auth.Reader || person.Expires.IsZero() {
				t.Errorf("public %v: got %+v", public, person)
			}
		}
		if _, err := f.Finish(t.Context(), back); err == nil {
			t.Error("a code was good twice")
		}
	}
}

func TestAKeyIsRotatedDuringASignIn(t *testing.T) {
	f := start(t, false, nil)
	first, second := f.comeBack(t), f.comeBack(t)
	must(f.Finish(t.Context(), first))
	f.provider.RotateKey()
	if _, err := f.Finish(t.Context(), second); err != nil {
		t.Error(err)
	}
}

func TestClaimsComeFromUserInfoIfTheTokenLacksThem(t *testing.T) {
	f := start(t, false, func(s *config.SignIn) { s.NameClaim = "preferred_username" })
	f.provider.Alter(func(claims map[string]any) { delete(claims, "groups") })
	if person := must(f.byDevice(t)); person.Name != "ana (person)" || person.Role != auth.Reader {
		t.Errorf("got %+v", person)
	}
	f.provider.Alter(func(claims map[string]any) { claims["groups"], claims["sub"] = nil, "bo" })
	if _, err := f.byDevice(t); err == nil || !strings.Contains(f.log.String(), "someone else") {
		t.Errorf("got %v, and the log has %s", err, f.log)
	}
}

func TestRefusalsNameTheirCauseAndNoSecret(t *testing.T) {
	const wrongSecret = "not the client's"
	f := start(t, false, func(s *config.SignIn) { s.ClientSecret = wrongSecret })
	back := f.comeBack(t)
	for why, edit := range map[string]func(*wire.SignInReturn){
		"invalid_client":   func(*wire.SignInReturn) {},
		"another issuer":   func(r *wire.SignInReturn) { r.Issuer = "https://elsewhere.example" },
		"access_denied":    func(r *wire.SignInReturn) { r.Error = "access_denied" },
		"not started here": func(r *wire.SignInReturn) { r.Ticket, r.State = f.tickets.seal(deviceFlow, ticket{}), "" },
	} {
		edited := back
		edit(&edited)
		if _, err := f.Finish(t.Context(), edited); err == nil || !strings.Contains(err.Error(), why) || strings.Contains(err.Error()+f.log.String(), wrongSecret) {
			t.Errorf("want %q, got %v", why, err)
		}
	}
}

func TestAProviderMustBeTheIssuer(t *testing.T) {
	f := start(t, false, func(s *config.SignIn) { s.Issuer += "/" })
	if _, err := f.Start(t.Context(), "https://site.example/"); err == nil || !strings.Contains(f.log.String(), "did not match") {
		t.Errorf("got %v, and the log has %s", err, f.log)
	}
}

func TestATicketRunsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tickets := newTickets()
		sealed := tickets.seal(codeFlow, ticket{})
		must(tickets.open(codeFlow, sealed))
		<-time.After(TimeLimit + time.Second) // on the bubble's clock
		if _, err := tickets.open(codeFlow, sealed); err == nil {
			t.Error("it is still good")
		}
	})
}
