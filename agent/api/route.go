package api

import (
	"context"
	"net/http"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// route is all that is known of one method and path. The mux, the access checks, the audit log and the OpenAPI
// document all derive from it.
type route struct {
	method, path, summary string

	role     auth.Role
	needsSQL bool
	// anyLocalUser lets every user of the machine in without a token, unless tokens are required.
	anyLocalUser bool
	// strangers lets anyone in, as nobody, so that they can sign in.
	strangers    bool
	audited      bool
	timeLimit    time.Duration // zero: none
	maxBodyBytes int64

	parameters      []parameter
	request, answer any // values of their types; a GET has no request
	// serve returns an error only while it has written nothing.
	serve func(context.Context, *exchange) error
}

// exchange is one request and its response.
type exchange struct {
	http.ResponseWriter
	request   *http.Request
	route     *route
	snapshots Snapshots
	explain   func(error) *wire.Error
	tempDir   string
	subject   string // for the audit log
	claim     claim
	caller    auth.Caller // for the audit log; a sign-in learns it as it ends
	// uneventful keeps a request that changed nothing out of the audit log.
	uneventful bool
}

// get declares a read that takes URL parameters.
func get(path string, role auth.Role, summary string, h handler[params], parameters ...parameter) route {
	return route{
		method: http.MethodGet, path: path, summary: summary, role: role, parameters: parameters, answer: h.answer,
		serve: func(ctx context.Context, x *exchange) error {
			values, err := readParams(x.request, parameters)
			if err != nil {
				return err
			}
			return h.serve(ctx, values, x)
		},
	}
}

// post declares a read that takes a JSON body.
func post[Request any](path string, role auth.Role, summary string, h handler[Request]) route {
	var zero Request
	return route{
		method: http.MethodPost, path: path, summary: summary, role: role, maxBodyBytes: MaxRequestBytes, request: zero, answer: h.answer,
		serve: func(ctx context.Context, x *exchange) error {
			var request Request
			if err := readJSON(ctx, x, &request); err != nil {
				return err
			}
			return h.serve(ctx, request, x)
		},
	}
}

// write declares a change, which goes in the audit log. Subject, if not nil, picks the names from a request:
// never a text, a statement or a file.
func write[Request any](path string, role auth.Role, summary string, h handler[Request], subject func(Request) string) route {
	serve := h.serve
	h.serve = func(ctx context.Context, request Request, x *exchange) error {
		if subject != nil {
			x.subject = subject(request)
		}
		return serve(ctx, request, x)
	}
	return post(path, role, summary, h).withAudit()
}

func (r route) withAudit() route {
	r.audited = true
	return r
}

func (r route) forStrangers() route {
	r.strangers = true
	return r
}

func (r route) withSQLPermission() route {
	r.needsSQL = true
	return r
}

func (r route) withTimeLimit(limit time.Duration) route {
	r.timeLimit = limit
	return r
}

func (r route) withBodyLimit(bytes int64) route {
	r.maxBodyBytes = bytes
	return r
}

// withLayout describes an answer whose JSON does not follow its Go type.
func (r route) withLayout(answer any) route {
	r.answer = answer
	return r
}

// handler answers a decoded request.
type handler[Request any] struct {
	answer any // a value of the answer's type
	serve  func(context.Context, Request, *exchange) error
}

// answers makes a handler of a function whose result is the JSON answer.
func answers[Request, Answer any](f func(context.Context, Request) (Answer, error)) handler[Request] {
	return withExchange(func(ctx context.Context, request Request, _ *exchange) (Answer, error) { return f(ctx, request) })
}

// withExchange is answers for a function that needs the request's headers, or has something for the audit log.
func withExchange[Request, Answer any](f func(context.Context, Request, *exchange) (Answer, error)) handler[Request] {
	var zero Answer
	return handler[Request]{zero, func(ctx context.Context, request Request, x *exchange) error {
		answer, err := f(ctx, request, x)
		if err != nil {
			return err
		}
		fillLists(&answer)
		addShortNames(ctx, x.snapshots, answer)
		if x.claim.heavy {
			_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(time.Now().Add(heavyWriteLimit)) // the server lifts it after the answer
		}
		return writeJSON(x, answer)
	}}
}

// gives is answers for a function that takes no parameters.
func gives[Answer any](f func(context.Context) (Answer, error)) handler[params] {
	return answers(func(ctx context.Context, _ params) (Answer, error) { return f(ctx) })
}

// confirms is answers for a change that has no results.
func confirms[Request any](f func(context.Context, Request) error) handler[Request] {
	return answers(func(ctx context.Context, request Request) (wire.Answer, error) { return wire.Done(), f(ctx, request) })
}

// fromSnapshot is answers for a function of the served snapshot, which is released before the answer is written.
func fromSnapshot[Request, Answer any](snapshots Snapshots, f func(context.Context, Snapshot, Request) (Answer, error)) handler[Request] {
	return answers(func(ctx context.Context, request Request) (answer Answer, err error) {
		err = snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
			answer, err = f(ctx, snapshot, request)
			return err
		})
		return answer, err
	})
}

// streams makes a handler of a function that writes its results as they come. Its route needs withLayout.
func streams[From, Request any](from From, f func(context.Context, From, Request, *stream) error) handler[Request] {
	return handler[Request]{serve: func(ctx context.Context, request Request, x *exchange) error {
		return f(ctx, from, request, &stream{to: x.ResponseWriter, explain: x.explain, accept: x.request.Header.Get("Accept"), tempDir: x.tempDir})
	}}
}
