package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"aurum/agent/auth"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/query/gindex"
)

// send hands a request straight to the handler. Headers come as name, value, name, value.
func send(s *star, method, target, body string, headers ...string) *httptest.ResponseRecorder {
	return sendTo(New(s.backend(), Options{}), method, target, body, headers...)
}

func sendTo(api http.Handler, method, target, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://127.0.0.1:7420"+target, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response := httptest.NewRecorder()
	api.ServeHTTP(response, request)
	return response
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		method, target, body string
		headers              []string
		status               int
		code                 string
	}{
		{"GET", "/v1/tables", "", []string{"Host", "other.example"}, 403, wire.CodeForbidden},
		{"GET", "/v1/tables", "", []string{"Host", "127.0.0.1.other.example:7420"}, 403, wire.CodeForbidden},
		{"GET", "/v1/tables", "", []string{"Origin", "http://other.example"}, 403, wire.CodeForbidden},
		{"GET", "/v1/tables", "", []string{"Origin", "http://127.0.0.1:8080"}, 403, wire.CodeForbidden},
		{"GET", "/v1/tables", "", []string{"Origin", "null"}, 403, wire.CodeForbidden},
		{"GET", "/v1", "", nil, 404, wire.CodeNoRoute},
		{"GET", "/v1/query", "", nil, 405, wire.CodeMethod},
		{"GET", "/v1/describe", "", nil, 400, wire.CodeBadRequest},
		{"GET", "/v1/describe?table=parnet", "", nil, 404, wire.CodeName},
		{"GET", "/v1/edges?kinds=pkfk", "", nil, 400, wire.CodeBadRequest},
		{"GET", "/v1/edges?kind=friend", "", nil, 400, wire.CodeBadRequest},
		{"GET", "/v1/edges?min=NaN", "", nil, 400, wire.CodeBadRequest},
		{"GET", "/v1/edges?classes=perhaps", "", nil, 400, wire.CodeBadRequest},
		{"GET", "/v1/browse?offset=1.5", "", nil, 400, wire.CodeBadRequest},
		{"GET", "/v1/lineage?target=parent&direction=sideways", "", nil, 400, wire.CodeBadRequest},
		{"GET", "/v1/status?members=0", "", nil, 400, wire.CodeBadRequest},
		{"POST", "/v1/query", `{}`, []string{"Content-Type", "text/plain"}, 415, wire.CodeContentType},
		{"POST", "/v1/search", `{"text":"` + strings.Repeat(" ", MaxRequestBytes), nil, 413, wire.CodeTooLarge},
		{"POST", "/v1/query", `{"query":"all()` + strings.Repeat(" ", MaxRequestBytes) + `"}`, nil, 413, wire.CodeTooLarge},
		{"POST", "/v1/recover", ``, []string{"Content-Type", "text/plain"}, 415, wire.CodeContentType},
		{"POST", "/v1/members/remove", `{}`, nil, 400, wire.CodeBadRequest},
		{"POST", "/v1/query", `{"sql":"x"}`, nil, 400, wire.CodeBadRequest},
		{"POST", "/v1/query", `{} {}`, nil, 400, wire.CodeBadRequest},
		{"POST", "/v1/query", `{"query":"x","view":"pie"}`, nil, 400, wire.CodeBadRequest},
		{"POST", "/v1/query", `{"query":"table("}`, nil, 400, wire.CodeSRQL},
		{"POST", "/v1/query", `{"query":"table(\"absent\")"}`, nil, 404, wire.CodeName},
	} {
		response := send(newStar(1), c.method, c.target, c.body, c.headers...)
		var failure wire.Failure
		err := json.Unmarshal(response.Body.Bytes(), &failure)
		if err != nil || response.Code != c.status || failure.Error.Code != c.code {
			t.Errorf("%s %s %.30s %v: got %d %s, want %d %s", c.method, c.target, c.body, c.headers, response.Code, response.Body, c.status, c.code)
		}
	}
}

func TestLoopbackCallersAreServed(t *testing.T) {
	for _, host := range []string{"localhost", "LOCALHOST:1", "127.0.0.2:7420", "[::1]:7420"} {
		if response := send(newStar(1), "GET", "/v1/status", "", "Host", host, "Origin", "http://"+host); response.Code != http.StatusOK {
			t.Errorf("%s: %s", host, response.Body)
		}
	}
}

func TestListsAreNeverNull(t *testing.T) {
	api := New(newStar(0).backend(), Options{Tokens: auth.NewStore(t.TempDir())})
	bodies := map[string]string{
		"/v1/query": `{"query":"schemaSearch(\"absent\")"}`, "/v1/members/remove": `{"site":"hq"}`, "/v1/recover": `{}`,
		"/v1/tokens": `{"name":"ana","role":"reader"}`, "/v1/tokens/revoke": `{"name":"ana"}`,
	}
	reads := []string{"/v1/status", "/v1/tables", "/v1/other-files", "/v1/describe", "/v1/edges", "/v1/members", "/v1/disclosure"}
	for _, route := range routes(newStar(0).backend(), Options{}) {
		if bodies[route.path] == "" && !slices.Contains(reads, route.path) {
			continue // it needs a real agent
		}
		target := strings.Replace(route.path, "describe", "describe?table=parent", 1)
		response := sendTo(api, route.method, target, bodies[target])
		if body := response.Body.String(); response.Code != http.StatusOK || !json.Valid([]byte(body)) || strings.Contains(body, ":null") {
			t.Errorf("%s: %s", target, body)
		}
	}
}

func TestNoSnapshotYet(t *testing.T) {
	for _, target := range []string{"/v1/tables", "/v1/edges"} {
		if response := send(&star{empty: true}, "GET", target, ""); response.Code != http.StatusServiceUnavailable {
			t.Errorf("%s: %d %s", target, response.Code, response.Body)
		}
	}
}

func TestHopsReadInTravelOrder(t *testing.T) {
	result, err := newStar(2).serve(t).Query(t.Context(), wire.Query{SRQL: `path("child0", "child1", pkfkCandidate())`})
	if err != nil || len(result.Paths) != 1 {
		t.Fatal(result, err)
	}
	path := result.Paths[0]
	up, down := path.Hops[0], path.Hops[1]
	if up.Cardinality != "N:1" || down.Cardinality != "1:N" || down.From.Table != "parent" || *down.MatchRate != 0.75 {
		t.Errorf("hops: %+v", path.Hops)
	}
	if result.Snapshot != 7 || !path.Stale || !slices.Equal(path.Contacts, []string{"data@example.org"}) {
		t.Errorf("result: %+v", result)
	}
}

func TestGapsAreNamed(t *testing.T) {
	s := newStar(1)
	s.missing = []string{"branch"}
	result, err := s.serve(t).Query(t.Context(), wire.Query{SRQL: `pkfkCandidate("parent:id")`})
	if err != nil || result.Complete || !slices.Equal(result.Missing, s.missing) || len(result.Warnings) != 1 {
		t.Fatal(result, err)
	}
	if standing := result.Columns[0].Standing; !standing.Stale || standing.Contact == "" {
		t.Errorf("standing: %+v", standing)
	}
}

func TestCancellingStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s, stopped := newStar(1), make(chan error, 2)
	s.onRead = func(working context.Context, _ gindex.Request) error {
		cancel()
		<-working.Done()
		stopped <- working.Err()
		return working.Err()
	}
	if _, err := s.serve(t).Query(ctx, wire.Query{SRQL: `pkfkCandidate("parent:id")`}); !errors.Is(err, context.Canceled) {
		t.Errorf("the client got %v", err)
	}
	if err := <-stopped; !errors.Is(err, context.Canceled) {
		t.Errorf("the work ended with %v", err)
	}
}

func TestWaitSaysWhatItWaitedFor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := newStar(1).serve(t).Wait(ctx, client.WaitOptions{Members: 2, Observe: func(*wire.Status) { cancel() }})
	if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "more members") {
		t.Errorf("got %v", err)
	}
}
