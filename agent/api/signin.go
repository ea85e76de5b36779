package api

import (
	"context"
	"errors"

	"aurum/agent/auth"
	"aurum/agent/internal/signin"
	"aurum/agent/wire"
)

// MaxSignInBytes is the size of the largest body that a stranger can send.
const MaxSignInBytes = 64 << 10

var errNoSignIn = refuse(wire.CodeRefused, "this agent has no sign-in, as api.sign_in is not set: use a token")

// door opens and ends people's sessions. Its service is nil at a site that has only tokens.
type door struct{ service *signin.Service }

func signInRoutes(d door) []route {
	step := func(r route) route { return r.forStrangers().withBodyLimit(MaxSignInBytes) }
	return []route{
		get("/v1/sign-in", auth.Reader, "Say whether people can sign in", gives(d.describe)).forStrangers(),
		step(post("/v1/sign-in/start", auth.Reader, "Begin a browser's sign-in", signInStep(d, d.start))),
		step(write("/v1/sign-in/finish", auth.Reader, "End a browser's sign-in, and give its session", signInStep(d, d.finish), nil)),
		step(post("/v1/sign-in/device", auth.Reader, "Begin a terminal's sign-in", signInStep(d, d.startDevice))),
		step(write("/v1/sign-in/poll", auth.Reader, "Give a terminal's session, once the person has confirmed its code", signInStep(d, d.poll), nil)),
		write("/v1/sign-out", auth.Reader, "End the caller's session", withExchange(d.signOut), nil),
		write("/v1/sessions/end", auth.Admin, "End all of a person's sessions", confirms(d.endAll), func(r wire.Revocation) string { return r.Name }),
	}
}

// signInStep is withExchange for what needs a provider.
func signInStep[Request, Answer any](d door, f func(context.Context, Request, *exchange) (Answer, error)) handler[Request] {
	return withExchange(func(ctx context.Context, request Request, x *exchange) (none Answer, _ error) {
		if d.service == nil {
			return none, errNoSignIn
		}
		return f(ctx, request, x)
	})
}

func (d door) describe(context.Context) (wire.SignIn, error) {
	answer := wire.SignIn{Answer: wire.Done()}
	if d.service != nil {
		answer.Provider = d.service.Provider()
	}
	return answer, nil
}

// start may trust the request's Host, since the provider refuses an address that is not registered with it.
func (d door) start(ctx context.Context, _ struct{}, x *exchange) (wire.SignInStart, error) {
	return d.service.Start(ctx, ownOrigin(x.request)+"/")
}

func (d door) finish(ctx context.Context, back wire.SignInReturn, x *exchange) (wire.Session, error) {
	person, err := d.service.Finish(ctx, back)
	if err != nil {
		return wire.Session{}, err
	}
	return d.open(person, x), nil
}

func (d door) startDevice(ctx context.Context, _ struct{}, _ *exchange) (wire.DeviceStart, error) {
	return d.service.StartDevice(ctx)
}

func (d door) poll(ctx context.Context, poll wire.DevicePoll, x *exchange) (wire.Session, error) {
	person, err := d.service.PollDevice(ctx, poll.Ticket)
	switch slow := errors.Is(err, signin.ErrSlowDown); {
	case slow || errors.Is(err, signin.ErrPending):
		x.uneventful = true
		return wire.Session{Caller: callerOf(auth.Caller{}), Pending: true, SlowDown: slow}, nil
	case err != nil:
		return wire.Session{}, err
	}
	return d.open(person, x), nil
}

func (d door) open(person auth.Caller, x *exchange) wire.Session {
	x.caller = person
	return wire.Session{Caller: callerOf(person), Secret: d.service.Sessions.Open(person)}
}

func (d door) signOut(_ context.Context, _ struct{}, x *exchange) (wire.Answer, error) {
	if !x.caller.IsPerson() {
		return wire.Answer{}, refuse(wire.CodeRefused, "%s has no session to end: an admin ends a token with `aurumctl token revoke`", x.caller)
	}
	secret, err := bearerOf(x.request)
	d.service.Sessions.End(secret)
	return wire.Done(), err
}

func (d door) endAll(_ context.Context, person wire.Revocation) error {
	if d.service == nil || !d.service.Sessions.EndAll(person.Name) {
		return refuse(wire.CodeName, "nobody of this name has a session: %q", person.Name)
	}
	return nil
}
