// Package api serves an agent's answers over HTTP, as the JSON types of package wire.
package api

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/internal/web"
	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/knowledge"
)

// The API's limits.
const (
	// QueryTimeLimit is how long one query may run.
	QueryTimeLimit = 60 * time.Second
	// MaxRequestBytes is the size of the largest request body.
	MaxRequestBytes = 8 << 20
)

// Options are the API's settings.
type Options struct {
	Logger *slog.Logger // nil: log nothing
	Tokens *auth.Store  // required
	// RequireTokens refuses a caller without a token, who is otherwise an admin if Local agrees. Only loopback may do without it.
	RequireTokens bool
	Local         auth.LocalCheck // nil: every caller is in this process
	Audit         *audit.Log      // nil: record nothing
	Metrics       Metrics         // nil: no /metrics
}

type server struct {
	backend       Backend
	log           *slog.Logger
	tokens        *auth.Store
	requireTokens bool
	local         auth.LocalCheck
	audit         *audit.Log
	metrics       Metrics
}

// A handler returns an error only while it has written nothing.
type handler func(http.ResponseWriter, *http.Request) error

type route struct {
	method, pattern string
	least           auth.Role
	summary         string
	handle          handler
}

// routes is the route table. Each route also has an entry in contracts.
func (s *server) routes() []route {
	return []route{
		{http.MethodGet, "/v1/status", auth.Reader, "Report the agent's health", s.status},
		{http.MethodGet, "/v1/openapi.json", auth.Reader, "Describe this API in OpenAPI 3.1", s.openAPI},
		{http.MethodGet, "/v1/tables", auth.Reader, "List the tables, and those that could not be read", s.tables},
		{http.MethodGet, "/v1/topics", auth.Reader, "List the tables in labelled groups", s.topics},
		{http.MethodGet, "/v1/overview", auth.Reader, "Count the tables by site and source", s.overview},
		{http.MethodGet, "/v1/browse", auth.Reader, "List a page of the tables of a site, a source, a topic or a name", s.browse},
		{http.MethodGet, "/v1/browse/topics", auth.Reader, "List a page of the topics, without their tables", s.browseTopics},
		{http.MethodPost, "/v1/search", auth.Reader, "Find tables by their names, notes and values", s.search},
		{http.MethodGet, "/v1/other-files", auth.Reader, "List this site's files that are of no kind that can be read", s.otherFiles},
		{http.MethodGet, "/v1/describe", auth.Reader, "Give one table's column profiles", s.describe},
		{http.MethodGet, "/v1/history", auth.Reader, "List how one table has changed", s.history},
		{http.MethodGet, "/v1/lineage", auth.Reader, "Trace a table or a column through the views", s.lineage},
		{http.MethodGet, "/v1/edges", auth.Reader, "Stream the edges between columns", s.edges},
		{http.MethodGet, "/v1/nodes", auth.Reader, "List the columns, a page at a time", s.nodes},
		{http.MethodGet, "/v1/export", auth.Reader, "Write tables and joins as mermaid, dbml, dbt or sql", s.export},
		{http.MethodPost, "/v1/query", auth.Reader, "Run an SRQL program", s.query},
		{http.MethodPost, "/v1/sql", auth.Reader, "Stream the rows of a statement; needs the permission sql", s.runSQL},
		{http.MethodGet, "/v1/caller", auth.Reader, "Give the caller's name, role and permission", s.caller},
		{http.MethodGet, "/v1/problems", auth.Reader, "List a page of the tables that could not be read", s.problems},
		{http.MethodGet, "/v1/members", auth.Reader, "List the federation's sites", s.members},
		{http.MethodPost, "/v1/link", auth.Reader, "Confirm a join, or propose it", s.link},
		{http.MethodPost, "/v1/unlink", auth.Reader, "Remove a join, or propose that", s.unlink},
		{http.MethodGet, "/v1/proposals", auth.Reader, "List the open proposals and the most doubtful joins", s.proposals},
		{http.MethodGet, "/v1/review", auth.Reader, "Give the doubtful joins, and a page each of proposals and decisions", s.reviewQueue},
		{http.MethodGet, "/v1/decisions", auth.Reader, "List every proposal and decision", s.decisions},
		{http.MethodGet, "/v1/notes", auth.Reader, "List the notes, or give one", s.notes},
		{http.MethodGet, "/v1/views", auth.Reader, "List the views, or give one", s.views},
		{http.MethodPost, "/v1/views/create", auth.Curator, "Save a statement as a view; needs the permission sql", s.createView},
		{http.MethodPost, "/v1/views/drop", auth.Curator, "Drop a view; needs the permission sql", s.dropView},
		{http.MethodPost, "/v1/notes/change", auth.Curator, "Set, change or remove a note", s.changeNote},
		{http.MethodPost, "/v1/proposals/accept", auth.Curator, "Give a proposal effect", s.reviewBy(knowledge.Accept)},
		{http.MethodPost, "/v1/proposals/reject", auth.Curator, "Close a proposal", s.reviewBy(knowledge.Reject)},
		{http.MethodPost, "/v1/decisions/undo", auth.Curator, "Undo a decision", s.reviewBy(knowledge.Undo)},
		{http.MethodGet, "/v1/disclosure", auth.Curator, "List what this site shares", s.disclosure},
		{http.MethodGet, "/v1/disclosure/columns", auth.Curator, "List a page of the columns that this site shares", s.disclosedColumns},
		{http.MethodPost, "/v1/verify", auth.Curator, "Replace estimates by exact figures", s.verify},
		{http.MethodPost, "/v1/refresh", auth.Curator, "Check this site's sources for change", s.refresh},
		{http.MethodGet, "/v1/cache", auth.Curator, "List the cached copies; needs the permission sql", s.listCache},
		{http.MethodPost, "/v1/cache/add", auth.Curator, "Cache columns of a table; needs the permission sql", s.addToCache},
		{http.MethodPost, "/v1/cache/drop", auth.Curator, "Delete a cached copy; needs the permission sql", s.dropFromCache},
		{http.MethodPost, "/v1/members/remove", auth.Admin, "Retire a site and its tables", s.removeMember},
		{http.MethodPost, "/v1/recover", auth.Admin, "Make this member the only voter", s.recoverQuorum},
		{http.MethodGet, "/v1/backup", auth.Admin, "Give all that cannot be rebuilt", s.backup},
		{http.MethodPost, "/v1/restore", auth.Admin, "Add what a backup holds", s.restore},
		{http.MethodGet, "/v1/tokens", auth.Admin, "List the site's tokens", s.listTokens},
		{http.MethodPost, "/v1/tokens", auth.Admin, "Create a token", s.createToken},
		{http.MethodPost, "/v1/tokens/revoke", auth.Admin, "Revoke a token", s.revokeToken},
	}
}

// New returns the API of an agent.
func New(backend Backend, options Options) http.Handler {
	s := &server{backend: backend, log: options.Logger, tokens: options.Tokens, requireTokens: options.RequireTokens}
	s.audit, s.metrics, s.local = options.Audit, options.Metrics, options.Local
	if s.log == nil {
		s.log = slog.New(slog.DiscardHandler)
	}
	return s.mux(s.routes())
}

func (s *server) mux(routes []route) *http.ServeMux {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, route := range routes {
		mux.Handle(route.method+" "+route.pattern, s.guarded(route.least, route.handle))
		methods[route.pattern] = append(methods[route.pattern], route.method)
	}
	for pattern, allowed := range methods {
		mux.Handle(pattern, s.guarded(auth.Reader, wrongMethod(strings.Join(allowed, ", "))))
	}
	// The pages hold no data, and must load before their reader can give a token.
	mux.HandleFunc("GET /{$}", web.Serve)
	mux.HandleFunc("GET "+web.AssetPrefix, web.Serve)
	s.handleMonitors(mux)
	mux.Handle("/", s.guarded(auth.Reader, noRoute))
	return mux
}

func (s *server) guarded(least auth.Role, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		v, r := beginVisit(r)
		defer s.endVisit(r, v)
		caller, err := s.admit(r, least)
		v.caller = caller
		if err == nil && least != anyLocalUser {
			err = s.catchUp(r)
		}
		if err == nil {
			err = handle(w, r.WithContext(auth.With(r.Context(), caller)))
		}
		v.outcome, v.status = audit.Done, http.StatusOK
		if err != nil {
			failure := s.explain(r, err)
			if failure.Code == wire.CodeUnauthorized {
				w.Header().Set("WWW-Authenticate", "Bearer")
			}
			v.outcome, v.status = failure.Code, httpStatus(failure.Code)
			w.WriteHeader(v.status)
			_ = writeJSON(w, wire.Failure{Error: failure}) // strings and integers always encode
		}
	}
}

func wrongMethod(allowed string) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Set("Allow", allowed)
		return refuse(wire.CodeMethod, "%s takes %s, not %s", r.URL.Path, allowed, r.Method)
	}
}

func noRoute(_ http.ResponseWriter, r *http.Request) error {
	return refuse(wire.CodeNoRoute, "there is nothing at %q: the API starts at /v1/status", r.URL.Path)
}

// respond writes the object that build makes from the served snapshot, once the snapshot is released.
func (s *server) respond(w http.ResponseWriter, r *http.Request, build func(Snapshot) (any, error)) error {
	var object any
	err := s.backend.Read(r.Context(), func(snapshot Snapshot) (err error) {
		object, err = build(snapshot)
		return err
	})
	if err != nil {
		return err
	}
	return writeJSON(w, object)
}

func writeJSON(w http.ResponseWriter, object any) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	_, _ = w.Write(append(body, '\n')) // fails only when nobody is left to tell
	return nil
}

func answerOf(snapshot Snapshot, gaps []query.Gap) wire.Answer {
	for _, site := range snapshot.Awaited() {
		gaps = append(gaps, query.Gap{Site: site, Reason: "its tables are not in the graph yet"})
	}
	answer := wire.Answer{Snapshot: snapshot.Engine().Number(), Complete: len(gaps) == 0, Missing: []string{}}
	for _, gap := range gaps {
		answer.Missing = appendNew(answer.Missing, gap.Site)
		answer.Warnings = appendNew(answer.Warnings, gap.Site+": "+gap.Reason)
	}
	return answer
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[Item any](list []Item) []Item {
	if list == nil {
		return []Item{}
	}
	return list
}

// appendNew appends a text that is neither empty nor in the list.
func appendNew(list []string, text string) []string {
	if text == "" || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
