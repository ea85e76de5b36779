package api

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"aurum/agent/audit"
	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/srql"
)

// ErrNoSnapshot is the answer of Snapshots until the first snapshot is built.
var ErrNoSnapshot = errors.New("the agent has no snapshot yet")

func refuse(code, format string, args ...any) *wire.Error {
	return &wire.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// explain turns an error into what the caller is told, and logs it if it is the agent's own fault.
func explain(log *slog.Logger, r *http.Request, err error) *wire.Error {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal
	}
	if _, ok := errors.AsType[*query.NameError](err); ok {
		return refuse(wire.CodeName, "%v", err)
	}
	if fault, ok := errors.AsType[*srql.Error](err); ok {
		return &wire.Error{
			Code: wire.CodeSRQL, Message: fault.Message, Line: fault.Line, Column: fault.Column,
			Suggestion: fault.Suggestion, Excerpt: fault.Excerpt,
		}
	}
	switch {
	case errors.Is(err, ErrNoSnapshot):
		return refuse(wire.CodeNoSnapshot, "%v", err)
	case errors.Is(err, context.DeadlineExceeded):
		return refuse(wire.CodeTimeLimit, "the query ran past the limit of %.0f s: narrow it, or lower its hops", QueryTimeLimit.Seconds())
	case r.Context().Err() == nil:
		log.Error("request failed", "route", r.Pattern, "error", err)
	}
	return refuse(wire.CodeInternal, "%v", err)
}

func httpStatus(code string) int {
	switch code {
	case audit.Done:
		return http.StatusOK
	case wire.CodeBadRequest, wire.CodeSRQL, wire.CodeSQL:
		return http.StatusBadRequest
	case wire.CodeSource, wire.CodeProvider:
		return http.StatusBadGateway
	case wire.CodeBusy:
		return http.StatusTooManyRequests
	case wire.CodeUnauthorized:
		return http.StatusUnauthorized
	case wire.CodeRefused, wire.CodeConflict:
		return http.StatusConflict
	case wire.CodeForbidden:
		return http.StatusForbidden
	case wire.CodeName, wire.CodeNoRoute:
		return http.StatusNotFound
	case wire.CodeMethod:
		return http.StatusMethodNotAllowed
	case wire.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case wire.CodeContentType:
		return http.StatusUnsupportedMediaType
	case wire.CodeNoSnapshot, wire.CodeNoQuorum, wire.CodeFailing:
		return http.StatusServiceUnavailable
	case wire.CodeTimeLimit:
		return http.StatusGatewayTimeout
	}
	return http.StatusInternalServerError
}
