// Package api serves an agent's answers over HTTP, as the JSON types of package wire. Each route is declared in routes.go.
package api

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/internal/budget"
	"aurum/agent/internal/signin"
	"aurum/agent/internal/web"
	"aurum/agent/wire"
	"aurum/config"
)

// The API's limits.
const (
	// QueryTimeLimit is how long one query may run.
	QueryTimeLimit = 60 * time.Second
	// MaxRequestBytes is the size of the largest request body.
	MaxRequestBytes = 8 << 20
	// MaxRestoreBytes is the size of the largest request to restore, in which a backup is a third larger than its file.
	MaxRestoreBytes = 1 << 30
)

// Options are the API's settings.
type Options struct {
	Logger *slog.Logger    // nil: log nothing
	Tokens *auth.Store     // required
	SignIn *signin.Service // nil: only tokens
	// Settings has the sources that a new token may name. Nil means any.
	Settings func() *config.Config
	// RequireTokens refuses a caller without a token, who is otherwise an admin if Local agrees. Only loopback may do without it.
	RequireTokens bool
	Local         auth.LocalCheck // nil: every caller is in this process
	Audit         *audit.Log      // nil: record nothing
	Metrics       Metrics         // nil: no /metrics
	// Budget is what large requests take their memory from.
	Budget *budget.Budget
	// TempDir is where a download is made. Empty means the system's.
	TempDir string
}

// Metrics counts requests, and serves all the agent's figures.
type Metrics interface {
	http.Handler
	// Observe takes a route's pattern, never a caller's URL.
	Observe(route string, status int, took time.Duration)
}

// server takes each request through the steps that all routes share.
type server struct {
	gate      gate
	recorder  recorder
	knowledge Knowledge
	snapshots Snapshots
	budget    *budget.Budget
	tempDir   string
}

// New returns the API of an agent.
func New(backend Backend, options Options) http.Handler {
	return newMux(backend, options, routes(backend, options))
}

// NewGraphAPI serves only the routes that query the graph, for a benchmark that has no agent. It cannot read the latest writes.
func NewGraphAPI(snapshots Snapshots, options Options) http.Handler {
	return newMux(Backend{Snapshots: snapshots}, options, graphRoutes(snapshots, nil))
}

func newMux(backend Backend, options Options, routes []route) http.Handler {
	log := cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	s := &server{
		gate:      gate{options.Tokens, options.SignIn, options.RequireTokens, options.Local, log},
		recorder:  recorder{log, options.Audit, options.Metrics},
		knowledge: backend.Knowledge,
		snapshots: backend.Snapshots,
		budget:    options.Budget,
		tempDir:   options.TempDir,
	}
	mux, methods := http.NewServeMux(), map[string][]string{}
	for _, route := range routes {
		mux.Handle(route.method+" "+route.path, s.handle(route))
		methods[route.path] = append(methods[route.path], route.method)
	}
	for path, allowed := range methods {
		mux.Handle(path, s.handle(wrongMethod(strings.Join(allowed, ", "))))
	}
	mux.Handle("/", s.handle(route{role: auth.Reader, serve: noRoute}))
	// The pages hold no data, and must load before their reader can give a token.
	mux.HandleFunc("GET /{$}", web.Serve)
	mux.HandleFunc("GET "+web.AssetPrefix, web.Serve)
	// The probes take no token, so they say only yes or no.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answerProbe(w, true) })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		answerProbe(w, backend.Snapshots.Read(r.Context(), func(Snapshot) error { return nil }) == nil)
	})
	if options.Metrics != nil { // the figures name nothing, and a scraper runs as a user of its own
		mux.Handle("GET /metrics", s.handle(route{role: auth.Reader, anyLocalUser: true, serve: func(_ context.Context, x *exchange) error {
			options.Metrics.ServeHTTP(x.ResponseWriter, x.request)
			return nil
		}}))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		expectBody(w, r)
		mux.ServeHTTP(w, r)
	})
}

func (s *server) handle(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		x := &exchange{ResponseWriter: w, request: r, route: &route, snapshots: s.snapshots, tempDir: s.tempDir, explain: func(err error) *wire.Error { return explain(s.recorder.log, r, err) }}
		began := time.Now()
		outcome := wire.CodeInternal // stays if the handler panics
		caller, err := s.gate.admit(r, &route)
		x.caller = caller
		defer func() { s.recorder.record(x, outcome, time.Since(began)) }()
		if err == nil {
			err = s.run(auth.With(r.Context(), caller), x)
		}
		if err == nil {
			outcome = audit.Done
			return
		}
		failure := x.explain(err)
		if outcome = failure.Code; outcome == wire.CodeUnauthorized {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		w.WriteHeader(httpStatus(outcome))
		_ = writeJSON(w, wire.Failure{Error: failure}) // strings and integers always encode
	}
}

// run serves an admitted request within its route's time limit, after catching up with the log if it asks for that.
func (s *server) run(ctx context.Context, x *exchange) error {
	switch mode := x.request.Header.Get(wire.ReadHeader); {
	case mode == "" || x.route.anyLocalUser || x.route.strangers:
	case mode != wire.ReadLatest:
		return refuse(wire.CodeBadRequest, "the header %s can only be %q, not %q", wire.ReadHeader, wire.ReadLatest, mode)
	default:
		if err := s.knowledge.CatchUp(ctx); err != nil {
			return err
		}
	}
	x.claim.budget = s.budget
	defer x.claim.release()
	ctx = context.WithValue(ctx, claimKey{}, &x.claim)
	if x.route.timeLimit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, x.route.timeLimit)
		defer cancel()
	}
	return x.route.serve(ctx, x)
}

func wrongMethod(allowed string) route {
	return route{role: auth.Reader, serve: func(_ context.Context, x *exchange) error {
		x.Header().Set("Allow", allowed)
		return refuse(wire.CodeMethod, "%s takes %s, not %s", x.request.URL.Path, allowed, x.request.Method)
	}}
}

func noRoute(_ context.Context, x *exchange) error {
	return refuse(wire.CodeNoRoute, "there is nothing at %q: the API starts at /v1/status", x.request.URL.Path)
}

func answerProbe(w http.ResponseWriter, good bool) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	if !good {
		http.Error(w, "not ready", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
