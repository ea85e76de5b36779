package api

import (
	"fmt"
	"net/http"
	"time"
)

// Metrics counts requests, and serves all the agent's figures.
type Metrics interface {
	http.Handler
	// Observe takes a route's pattern, never a caller's URL.
	Observe(route string, status int, took time.Duration)
}

// handleMonitors adds what monitors ask for. The probes take no token, so they say only yes or no.
func (s *server) handleMonitors(mux *http.ServeMux) {
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answerProbe(w, true) })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		answerProbe(w, s.backend.Read(r.Context(), func(Snapshot) error { return nil }) == nil)
	})
	if s.metrics != nil { // the figures name nothing, and a scraper runs as a user of its own
		mux.Handle("GET /metrics", s.guarded(anyLocalUser, func(w http.ResponseWriter, r *http.Request) error {
			s.metrics.ServeHTTP(w, r)
			return nil
		}))
	}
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
