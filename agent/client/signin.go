package client

import (
	"context"
	"time"

	"aurum/agent/wire"
)

// slowDownStep is what a provider's slow_down adds to the pause between polls, by RFC 8628.
const slowDownStep = 5 * time.Second

// SignIn signs a person in by the device flow. Show must tell them where to confirm which code; SignIn then waits
// until they have. The session's Secret is used like a token.
func (c *Client) SignIn(ctx context.Context, show func(link, userCode string)) (*wire.Session, error) {
	start, err := call[wire.DeviceStart](ctx, c, "sign-in/device", nil, struct{}{})
	if err != nil {
		return nil, err
	}
	show(start.URL, start.UserCode)
	for pause := time.Duration(max(start.IntervalSeconds, 1)) * time.Second; ; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		session, err := call[wire.Session](ctx, c, "sign-in/poll", nil, wire.DevicePoll{Ticket: start.Ticket})
		switch {
		case HasCode(err, wire.CodeBusy):
		case err != nil || !session.Pending:
			return session, err
		case session.SlowDown:
			pause += slowDownStep
		}
	}
}

// SignOut ends the session that this client has as its token.
func (c *Client) SignOut(ctx context.Context) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "sign-out", nil, struct{}{})
}

// EndSessions signs a person out everywhere at this site. It needs the role admin.
func (c *Client) EndSessions(ctx context.Context, name string) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "sessions/end", nil, wire.Revocation{Name: name})
}
