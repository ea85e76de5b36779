package api

import (
	"net/http"
	"strings"

	"aurum/agent/audit"
	"aurum/agent/wire"
)

// audited reports whether a route enters the audit log. Any route but a GET does, unless it is named here as a read.
func audited(pattern string) bool {
	switch pattern {
	case "POST /v1/search", "POST /v1/query", "POST /v1/sql":
		return false
	case "GET /v1/backup": // it changes nothing, but carries off the site's tokens
		return true
	}
	method, _, hasMethod := strings.Cut(pattern, " ")
	return hasMethod && method != http.MethodGet
}

func (s *server) record(r *http.Request, v *visit) {
	if s.audit == nil || !audited(r.Pattern) {
		return
	}
	event := audit.Event{
		Who: v.caller.Name, Role: string(v.caller.Role), From: r.RemoteAddr,
		Action: r.Pattern, Subject: subjectOf(v.request), Outcome: v.outcome,
	}
	if err := s.audit.Record(event); err != nil {
		s.log.Error("cannot write the audit log", "error", err, "who", event.Who, "action", event.Action, "outcome", event.Outcome)
	}
}

// subjectOf picks the names from a request, and leaves out texts, statements and files.
func subjectOf(request any) string {
	switch request := request.(type) {
	case *wire.JoinRequest:
		var pairs []string
		for _, pair := range request.Pairs {
			pairs = append(pairs, pair.From+" → "+pair.To)
		}
		return strings.Join(pairs, ", ")
	case *wire.NoteChange:
		if request.To != "" {
			return request.Target + " → " + request.To
		}
		return request.Target
	case *wire.ReviewRequest:
		return request.ID
	case *wire.ViewRequest:
		return request.Name
	case *wire.ViewDrop:
		return request.Name
	case *wire.CacheRequest:
		return request.Table
	case *wire.CacheDrop:
		return request.Table
	case *wire.VerifyRequest:
		return request.Table
	case *wire.Removal:
		return request.Site
	case *wire.TokenRequest:
		return audit.Grant(request.Name, request.Role, request.SQL)
	case *wire.Revocation:
		return request.Name
	}
	return ""
}
