package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"aurum/agent/wire"
)

// DefaultAddress is where an agent listens unless told otherwise.
const DefaultAddress = "http://127.0.0.1:7420"

// maxFailureBytes is how much of a refusal is read.
const maxFailureBytes = 1 << 20

// ErrUnreachable is wrapped by the error of a call that got no response.
var ErrUnreachable = errors.New("cannot reach an agent")

// Options are a client's settings. The zero value will do.
type Options struct {
	Token     string            // sent as a bearer token, over HTTPS or to loopback only; the agent's own user needs none
	CACert    string            // a PEM file of the authorities to trust, in place of the system's; unused with a Transport
	Transport http.RoundTripper // nil: http.DefaultTransport
	// FindToken, if there is no Token, is asked before each request for one that belongs to the agent's Address.
	// The empty text means none.
	FindToken func(address string) string
}

// Client asks one agent. It is safe for concurrent use.
type Client struct {
	base  *url.URL
	token func() string
	http  *http.Client
}

// New returns a client of the agent at a URL or a host:port; the empty address is DefaultAddress. It does not connect.
func New(address string, options Options) (*Client, error) {
	address = cmp.Or(address, DefaultAddress)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		// The address is left out because it may hold a password.
		return nil, errors.New("the agent's address must look like " + DefaultAddress)
	}
	if options.Token != "" && !private(base) {
		return nil, fmt.Errorf("a token is never sent over plain HTTP off loopback: use https://%s", base.Host)
	}
	transport, err := options.transport()
	if err != nil {
		return nil, err
	}
	if options.Token == "" && options.Transport == nil {
		transport = localUser{cmp.Or(transport, http.DefaultTransport)}
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c := &Client{base, func() string { return options.Token }, &http.Client{Transport: transport, CheckRedirect: stay}}
	if options.Token == "" && options.FindToken != nil && private(base) {
		c.token = func() string { return options.FindToken(c.Address()) }
	}
	return c, nil
}

// Address is the agent's URL, without a password or a last slash.
func (c *Client) Address() string {
	return c.base.Scheme + "://" + strings.ToLower(c.base.Host) + strings.TrimRight(c.base.EscapedPath(), "/")
}

// Private reports whether a token may be sent to the agent: over HTTPS, or to loopback.
func (c *Client) Private() bool { return private(c.base) }

type latestKey struct{}

// Latest returns a context whose calls see every write that any member acknowledged before them. They need a quorum.
func Latest(ctx context.Context) context.Context { return context.WithValue(ctx, latestKey{}, true) }

// HasCode reports whether err is an agent's refusal with this code, such as wire.CodeNoSnapshot.
func HasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*wire.Error](err)
	return ok && refusal.Code == code
}

func call[Answer any](ctx context.Context, c *Client, route string, parameters url.Values, body any) (*Answer, error) {
	response, err := c.open(ctx, route, parameters, body)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Close() }()
	answer := new(Answer)
	if err := json.NewDecoder(response).Decode(answer); err != nil {
		return nil, c.unreadable(err)
	}
	return answer, nil
}

// ErrInDoubt goes with the failure of a write that the agent may have received, and did not answer.
var ErrInDoubt = errors.New("the write may still take effect, and is safe to repeat")

func write[Answer any](ctx context.Context, c *Client, route string, body any) (*Answer, error) {
	var sent atomic.Bool
	trace := &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }}
	answer, err := call[Answer](httptrace.WithClientTrace(ctx, trace), c, route, nil, body)
	if _, answered := errors.AsType[*wire.Error](err); err != nil && !answered && sent.Load() {
		err = fmt.Errorf("%w; %w", err, ErrInDoubt)
	}
	return answer, err
}

// open sends a GET, or a POST if there is a body, and returns the body of a successful response.
func (c *Client) open(ctx context.Context, route string, parameters url.Values, body any) (io.ReadCloser, error) {
	request, err := c.newRequest(ctx, route, parameters, body)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		// Trying again cures neither of these.
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
			return nil, fmt.Errorf("no secure connection to %s: %w", c.base.Redacted(), err)
		}
		return nil, fmt.Errorf("%w at %s: %w", ErrUnreachable, c.base.Redacted(), err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	var failure wire.Failure
	if json.NewDecoder(io.LimitReader(response.Body, maxFailureBytes)).Decode(&failure) != nil || failure.Error == nil {
		hint := ""
		if c.base.Scheme == "http" && response.StatusCode == http.StatusBadRequest {
			hint = "; if it has TLS, use https://"
		}
		return nil, fmt.Errorf("%s answered %q, and not as an Aurum agent does%s", c.base.Redacted(), response.Status, hint)
	}
	return nil, failure.Error
}

func (c *Client) newRequest(ctx context.Context, route string, parameters url.Values, body any) (*http.Request, error) {
	target := c.base.JoinPath("v1", route)
	target.RawQuery = parameters.Encode()
	method, content := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		if err := json.NewEncoder(content).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), content)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if ctx.Value(latestKey{}) != nil {
		request.Header.Set(wire.ReadHeader, wire.ReadLatest)
	}
	if token := c.token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request, nil
}

func (c *Client) unreadable(cause error) error {
	return fmt.Errorf("cannot read the answer of %s: %w", c.base.Redacted(), cause)
}
