// Package providertest runs an OpenID Connect provider for tests and benchmarks. The protocol is zitadel/oidc's; this
// package adds the people, a page that asks for a name, and faults on demand.
package providertest

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"html"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zitadel/oidc/v3/pkg/op"

	"aurum/config"
)

// The one client that a provider knows. It may use any redirect address.
const (
	ClientID     = "aurum"
	ClientSecret = "a secret for tests"
)

// Options are a provider's settings.
type Options struct {
	// People gives each person's groups. The person "ana" has the email address ana@example.org.
	People map[string][]string
	// Listener is where it serves. Nil means a free port on loopback.
	Listener net.Listener
	// Certificate turns TLS on. It must name the listener's IP address.
	Certificate *tls.Certificate
	// Public makes the client one without a secret.
	Public bool
}

// Provider is a running provider.
type Provider struct {
	// Issuer is its URL.
	Issuer string

	store   *store
	server  *http.Server
	visitor *http.Client
	down    atomic.Bool
	alter   atomic.Pointer[func(claims map[string]any)]
	forge   atomic.Bool
}

// Start serves until Close.
func Start(options Options) (_ *Provider, err error) {
	listener, scheme, roots := options.Listener, "http", x509.NewCertPool()
	if listener == nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, err
		}
	}
	if certificate := options.Certificate; certificate != nil {
		listener, scheme = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*certificate}}), "https"
		roots.AppendCertsFromPEM(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}))
	}
	p := &Provider{Issuer: scheme + "://" + listener.Addr().String(), store: newStore(options)}
	p.visitor = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	settings := &op.Config{CodeMethodS256: true, DeviceAuthorization: op.DeviceAuthorizationConfig{
		Lifetime: 5 * time.Minute, PollInterval: time.Second, UserFormPath: "/device", UserCode: op.UserCodeBase20,
	}}
	rand.Read(settings.CryptoKey[:])
	protocol, err := op.NewProvider(settings, p.store, op.StaticIssuer(p.Issuer), op.WithAllowInsecure())
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	mux := http.NewServeMux()
	mux.Handle("/", protocol)
	mux.Handle("/oauth/token", p.withFaults(protocol))
	mux.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/login/username", askName(func(w http.ResponseWriter, r *http.Request, name string) error {
		id := r.FormValue("authRequestID")
		if err := p.store.CheckUsernamePassword(name, "", id); err != nil {
			return err
		}
		http.Redirect(w, r, op.AuthCallbackURL(protocol)(op.ContextWithIssuer(r.Context(), p.Issuer), id), http.StatusFound)
		return nil
	}))
	mux.HandleFunc("/device", askName(func(_ http.ResponseWriter, r *http.Request, name string) error {
		return p.Approve(r.FormValue("user_code"), name)
	}))
	p.server = &http.Server{ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.down.Load() {
			panic(http.ErrAbortHandler)
		}
		mux.ServeHTTP(w, r)
	})}
	go func() { _ = p.server.Serve(listener) }() // it ends with Close
	return p, nil
}

// askName shows a form with the field "name", and passes on what is sent with it.
func askName(signIn func(http.ResponseWriter, *http.Request, string) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			fmt.Fprintf(w, `<!doctype html><title>Provider</title><form method="post" action="%s"><input name="name" autofocus></form>`, html.EscapeString(r.URL.RequestURI()))
		} else if err := signIn(w, r, r.FormValue("name")); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
		}
	}
}

// Close stops the provider, and closes its listener.
func (p *Provider) Close() error { return p.server.Close() }

// Settings returns the block api.sign_in for this provider. With TLS it still needs its CACert.
func (p *Provider) Settings(groups ...config.Group) *config.SignIn {
	settings := &config.SignIn{Issuer: p.Issuer, ClientID: ClientID, Groups: groups}
	if !p.store.public {
		settings.ClientSecret = ClientSecret
	}
	return settings
}

// Approve is a person's consent to the code that `aurumctl login` shows.
// So is a POST of the form field "name" to the link that it shows.
func (p *Provider) Approve(userCode, name string) error {
	if p.store.people.GetUserByID(name) == nil {
		return fmt.Errorf("nobody is called %q", name)
	}
	p.store.mu.Lock()
	defer p.store.mu.Unlock()
	return p.store.CompleteDeviceAuthorization(context.Background(), userCode, name)
}

// Deny is a person's refusal of that code.
func (p *Provider) Deny(userCode string) error {
	p.store.mu.Lock()
	defer p.store.mu.Unlock()
	return p.store.DenyDeviceAuthorization(context.Background(), userCode)
}

// Authorize does what a person's browser would with the link of a page's sign-in. It returns the parameters
// with which the provider sends the browser back.
func (p *Provider) Authorize(link, name string) (url.Values, error) {
	visitor := *p.visitor
	visitor.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if !strings.HasPrefix(next.URL.String(), p.Issuer+"/") {
			return http.ErrUseLastResponse
		}
		return nil
	}
	form, err := visitor.Get(link)
	if err != nil {
		return nil, err
	}
	defer form.Body.Close()
	sent, err := visitor.PostForm(form.Request.URL.String(), url.Values{"name": {name}})
	if err != nil {
		return nil, err
	}
	defer sent.Body.Close()
	back, err := sent.Location()
	if err != nil {
		return nil, fmt.Errorf("the provider answered %s", sent.Status)
	}
	return back.Query(), nil
}
