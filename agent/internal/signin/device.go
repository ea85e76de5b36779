package signin

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/config"
)

// The device flow's grant, and its pace unless the provider gives one, from RFC 8628.
const (
	deviceGrant            = "urn:ietf:params:oauth:grant-type:device_code"
	defaultIntervalSeconds = 5
)

// Why a device's sign-in has not ended yet.
var (
	ErrPending  = errors.New("the person has not answered yet")
	ErrSlowDown = errors.New("the provider wants to be asked less often")
)

// StartDevice begins the device flow. It runs through the agent, so that the client's secret stays there.
func (s *Service) StartDevice(ctx context.Context) (wire.DeviceStart, error) {
	ctx, leave, err := s.step(ctx)
	if err != nil {
		return wire.DeviceStart{}, err
	}
	defer leave()
	p, err := s.discover(ctx)
	if err != nil {
		return wire.DeviceStart{}, err
	}
	if p.client.Endpoint.DeviceAuthURL == "" {
		return wire.DeviceStart{}, refuse(wire.CodeRefused, "the provider %s does not offer the device flow: sign in on the page, or ask an admin for a token", s.Provider())
	}
	code, err := p.deviceAuth(ctx)
	if err != nil {
		return wire.DeviceStart{}, s.failure(err)
	}
	link := cmp.Or(code.VerificationURIComplete, code.VerificationURI)
	if !config.IsPrivateURL(link) {
		return wire.DeviceStart{}, s.failure(errPlainHTTP)
	}
	return wire.DeviceStart{
		Answer: wire.Done(), URL: link, UserCode: code.UserCode, IntervalSeconds: int(cmp.Or(max(code.Interval, 0), defaultIntervalSeconds)),
		Ticket: s.tickets.seal(deviceFlow, ticket{DeviceCode: code.DeviceCode}),
	}, nil
}

// PollDevice asks the provider once whether the person has answered. It may fail with ErrPending or ErrSlowDown.
func (s *Service) PollDevice(ctx context.Context, sealed string) (auth.Caller, error) {
	t, err := s.tickets.open(deviceFlow, sealed)
	if err != nil {
		return auth.Caller{}, err
	}
	ctx, leave, err := s.step(ctx)
	if err != nil {
		return auth.Caller{}, err
	}
	defer leave()
	p := s.known.Load()
	// The library's DeviceAccessToken would hold the request until the person answers. This is its way to ask once.
	poll := clientcredentials.Config{
		ClientID: p.client.ClientID, ClientSecret: p.client.ClientSecret, TokenURL: p.client.Endpoint.TokenURL, AuthStyle: p.client.Endpoint.AuthStyle,
		EndpointParams: url.Values{"grant_type": {deviceGrant}, "device_code": {t.DeviceCode}},
	}
	granted, err := poll.Token(p.through(ctx))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		switch refusal.ErrorCode {
		case "authorization_pending":
			return auth.Caller{}, ErrPending
		case "slow_down":
			return auth.Caller{}, ErrSlowDown
		}
	}
	if err != nil {
		return auth.Caller{}, s.failure(err)
	}
	return s.identify(ctx, p, granted, "")
}
