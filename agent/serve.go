package agent

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"aurum/agent/api"
	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/internal/localtoken"
	"aurum/agent/internal/signin"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	drainTimeout  = 3 * time.Second
)

// Handler returns the agent's HTTP API for callers in this process. Unlike Serve, it does not ask which user calls.
func (a *Agent) Handler() http.Handler { return a.handler(nil) }

func (a *Agent) handler(local auth.LocalCheck) http.Handler {
	return api.New(a.apiBackend(), api.Options{
		Logger: a.options.Logger, Tokens: auth.NewStore(a.dir.Path()), RequireTokens: a.config.API.NeedsTokens(),
		Audit: audit.New(a.dir.Path()), Metrics: a.metrics, Local: local, Budget: a.budget,
		SignIn: signin.New(a.config.API.SignIn, a.options.Logger), Settings: a.site.Settings, TempDir: a.dir.Path("spill"),
	})
}

// Serve answers on api.listen until ctx ends, or until the agent cannot go on, whose cause it returns.
func (a *Agent) Serve(ctx context.Context) error {
	if _, err := a.config.API.SignIn.Authorities(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listener, scheme, err := a.listenForAPI(ctx)
	if err != nil {
		return err
	}
	local, link, forget := a.trustOwnUser(ctx, listener.Addr(), scheme+"://"+browsable(listener.Addr())+"/")
	defer forget()
	server := &http.Server{
		Handler:           a.handler(local),
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(a.options.Logger.Handler(), slog.LevelDebug),
	}
	a.options.Logger.Info("serving", "site", a.config.Site, "api", scheme+"://"+listener.Addr().String(), "data_dir", a.config.DataDir)
	if a.options.Serving != nil {
		a.options.Serving(link)
	}
	a.warnOfLockout()
	for _, fault := range a.config.UnknownSQLSources() {
		a.options.Logger.Warn(fault)
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case err = <-a.stopped:
	case <-ctx.Done():
	}
	a.options.Logger.Info("stopping")
	forget() // while the port is still ours, or the next agent on it would lose its token
	return errors.Join(err, drainAPI(ctx, server))
}

// trustOwnUser chooses how the API knows the agent's own user: by the calling socket's owner, or else by a local token.
// It returns the link that opens the catalog for that user, and a function that deletes the token.
func (a *Agent) trustOwnUser(ctx context.Context, listener net.Addr, catalogURL string) (check auth.LocalCheck, link string, forget func()) {
	bound, _ := listener.(*net.TCPAddr)
	address := bound.AddrPort()
	if a.config.API.NeedsTokens() || (!a.options.UseLocalToken && auth.KnowsSocketOwners(ctx, address)) {
		return auth.BySocketOwner(os.Geteuid()), catalogURL, func() {}
	}
	token, link, err := localtoken.Create(address, catalogURL)
	if err != nil {
		a.options.Logger.Warn("cannot store the local token, so every caller needs one from `aurumd token create`", "error", err)
		link = catalogURL
	}
	return auth.ByLocalToken(token), link, sync.OnceFunc(func() { _ = localtoken.Remove(address) }) // it is void from now on anyway
}

// browsable puts this machine's name in place of an address that stands for all of its addresses.
func browsable(address net.Addr) string {
	if bound, ok := address.(*net.TCPAddr); ok && bound.IP.IsUnspecified() {
		if host, err := os.Hostname(); err == nil {
			return net.JoinHostPort(host, strconv.Itoa(bound.Port))
		}
	}
	return address.String()
}

// listenForAPI follows changes of the certificate until ctx ends.
func (a *Agent) listenForAPI(ctx context.Context) (listener net.Listener, scheme string, err error) {
	certificate, err := a.config.API.Certificate()
	if err != nil {
		return nil, "", err
	}
	if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", a.config.API.Listen); err != nil {
		return nil, "", fmt.Errorf("api.listen: %w", err)
	}
	// The settings were checked by name, and localhost may resolve to anything.
	bound, _ := listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() && (certificate == nil || !a.config.API.NeedsTokens()) {
		return nil, "", errors.Join(fmt.Errorf("api.listen: %s is not loopback, so it needs TLS and tokens", bound), listener.Close())
	}
	if certificate == nil {
		return listener, "http", nil
	}
	current := &apiCertificate{settings: a.config.API, log: a.options.Logger}
	current.served.Store(certificate)
	go current.follow(ctx)
	return tls.NewListener(listener, &tls.Config{GetCertificate: current.get, MinVersion: tls.VersionTLS12}), "https", nil
}

func (a *Agent) warnOfLockout() {
	tokens, err := auth.NewStore(a.dir.Path()).List()
	if err != nil {
		a.options.Logger.Error("every token will be refused", "error", err)
	} else if len(tokens) == 0 && a.config.API.NeedsTokens() && a.config.API.SignIn == nil {
		a.options.Logger.Warn("the API needs a token and there is none: run `aurumd token create NAME --role admin --config FILE`")
	}
}

func drainAPI(ctx context.Context, server *http.Server) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
