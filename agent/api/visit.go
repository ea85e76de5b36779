package api

import (
	"context"
	"net/http"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// visit is what is known of one request, for the metrics and the audit log.
type visit struct {
	began   time.Time
	caller  auth.Caller
	request any    // the decoded body
	outcome string // audit.Done, or an error's code
	status  int
}

type visitKey struct{}

// beginVisit starts with the outcome that a handler's panic leaves.
func beginVisit(r *http.Request) (*visit, *http.Request) {
	v := &visit{began: time.Now(), outcome: wire.CodeInternal, status: http.StatusInternalServerError}
	return v, r.WithContext(context.WithValue(r.Context(), visitKey{}, v))
}

func noteRequest(r *http.Request, request any) {
	if v, ok := r.Context().Value(visitKey{}).(*visit); ok {
		v.request = request
	}
}

func (s *server) endVisit(r *http.Request, v *visit) {
	s.record(r, v)
	took := time.Since(v.began)
	if s.metrics != nil {
		s.metrics.Observe(r.Pattern, v.status, took)
	}
	s.log.Debug("request", "route", r.Pattern, "status", v.status, "by", v.caller.Name, "took", took)
}
