package signin

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"aurum/agent/wire"
	"aurum/config"
)

var errPlainHTTP = errors.New("it names an address that is neither HTTPS nor on loopback")

// provider is what the issuer's discovery document says, and the way to reach it.
type provider struct {
	*oidc.Provider
	client oauth2.Config
	http   *http.Client
}

// discover asks afresh at each start, so that a person is not sent to a provider that is down, and a key that was
// withdrawn is forgotten.
func (s *Service) discover(ctx context.Context) (*provider, error) {
	roots, err := s.settings.Authorities()
	if err != nil {
		return nil, s.failure(err)
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}
	p := &provider{http: &http.Client{Timeout: ProviderTimeLimit, Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		if !config.IsPrivateURL(r.URL.String()) {
			return nil, errPlainHTTP
		}
		return transport.RoundTrip(r)
	})}}
	if p.Provider, err = oidc.NewProvider(p.through(ctx), s.settings.Issuer); err != nil {
		return nil, s.failure(err)
	}
	var offers struct {
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if err := p.Claims(&offers); err != nil {
		return nil, s.failure(err)
	}
	endpoint := p.Endpoint()
	if !config.IsPrivateURL(endpoint.AuthURL) {
		return nil, s.failure(errPlainHTTP)
	}
	// Left to guess, the library sends a refused request a second time.
	onlyInBody := slices.Contains(offers.Methods, "client_secret_post") && !slices.Contains(offers.Methods, "client_secret_basic")
	if endpoint.AuthStyle = oauth2.AuthStyleInHeader; s.settings.ClientSecret == "" || onlyInBody {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	scopes := slices.DeleteFunc(slices.Clone(s.settings.Scopes), func(scope string) bool { return scope == oidc.ScopeOpenID })
	p.client = oauth2.Config{ClientID: s.settings.ClientID, ClientSecret: s.settings.ClientSecret, Endpoint: endpoint, Scopes: append([]string{oidc.ScopeOpenID}, scopes...)}
	s.known.Store(p)
	return p, nil
}

// through makes the libraries use the provider's HTTP client.
func (p *provider) through(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, p.http)
}

func (p *provider) oauth(redirect string) *oauth2.Config {
	client := p.client
	client.RedirectURL = redirect
	return &client
}

// deviceAuth adds the client's secret and the context, which the library leaves out of this one request.
func (p *provider) deviceAuth(ctx context.Context) (*oauth2.DeviceAuthResponse, error) {
	inHeader := p.client.Endpoint.AuthStyle == oauth2.AuthStyleInHeader
	var options []oauth2.AuthCodeOption
	if !inHeader && p.client.ClientSecret != "" {
		options = append(options, oauth2.SetAuthURLParam("client_secret", p.client.ClientSecret))
	}
	sender := &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			if r = r.Clone(ctx); inHeader {
				r.SetBasicAuth(url.QueryEscape(p.client.ClientID), url.QueryEscape(p.client.ClientSecret))
			}
			return p.http.Transport.RoundTrip(r)
		}),
	}
	return p.client.DeviceAuth(oidc.ClientContext(ctx, sender), options...)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// maxCauseRunes cuts a cause, which may hold a whole page of the provider's.
const maxCauseRunes = 300

func cut(cause error) string { return fmt.Sprintf("%.*s", maxCauseRunes, cause.Error()) }

// failure words a failed call to the provider. The caller is a stranger, so details go to the log only.
func (s *Service) failure(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if refusal.ErrorCode != "" && refusal.Response.StatusCode < http.StatusInternalServerError {
			return refuse(wire.CodeUnauthorized, "the provider did not sign you in: %.60q", refusal.ErrorCode)
		}
		err = errors.New(refusal.Response.Status) // the body may repeat the request, with its secrets
	}
	if !errors.Is(err, context.Canceled) {
		s.log.Warn("cannot use the sign-in provider", "issuer", s.settings.Issuer, "cause", cut(err))
	}
	return refuse(wire.CodeProvider, "the agent cannot use the provider %s just now, and its log says why: try again later, or use a token", s.Provider())
}
