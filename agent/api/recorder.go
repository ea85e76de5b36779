package api

import (
	"log/slog"
	"time"

	"aurum/agent/audit"
)

// recorder enters finished requests in the log, the audit log and the metrics.
type recorder struct {
	log     *slog.Logger
	audit   *audit.Log
	metrics Metrics
}

// record takes audit.Done or an error's code as the outcome.
func (r recorder) record(x *exchange, outcome string, took time.Duration) {
	caller, pattern, status := x.caller, x.request.Pattern, httpStatus(outcome)
	audited := x.route.audited && !x.uneventful
	if audited && r.audit != nil {
		event := audit.Event{Who: caller.Name, Role: string(caller.Role), From: x.request.RemoteAddr, Action: pattern, Subject: x.subject, Outcome: outcome}
		if err := r.audit.Record(event); err != nil {
			r.log.Error("cannot write the audit log", "error", err, "who", event.Who, "action", event.Action, "outcome", event.Outcome)
		}
	}
	if r.metrics != nil {
		r.metrics.Observe(pattern, status, took)
	}
	level := slog.LevelDebug
	if audited && outcome == audit.Done {
		level = slog.LevelInfo
	}
	r.log.Log(x.request.Context(), level, "request", "route", pattern, "status", status, "by", caller.Name, "took", took)
}
