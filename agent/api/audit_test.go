package api

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/wire"
)

// takeEvents reads the audit log and empties it.
func takeEvents(t *testing.T, folder string) (events []audit.Event) {
	t.Helper()
	for _, name := range []string{audit.File, audit.StrangersFile} {
		text, _ := os.ReadFile(filepath.Join(folder, name))
		_ = os.Remove(filepath.Join(folder, name))
		for line := range bytes.Lines(text) {
			events = append(events, audit.Event{})
			if err := json.Unmarshal(line, &events[len(events)-1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return events
}

func TestEveryWriteRouteIsAudited(t *testing.T) {
	readsByPost := []string{"/v1/search", "/v1/bring", "/v1/join", "/v1/join/rows", "/v1/query", "/v1/query/rows", "/v1/sql"}
	store, secrets := withTokens(t)
	folder := t.TempDir()
	api, routes := idleAPI(Options{Tokens: store, RequireTokens: true, Audit: audit.New(folder)})
	for _, route := range routes {
		if route.strangers { // they have no caller until they end, so the tests of signing in cover them
			continue
		}
		writes := route.method != http.MethodGet && !slices.Contains(readsByPost, route.path) || route.path == "/v1/backup"
		outcomes := map[auth.Role]string{auth.Admin: audit.Done, "": wire.CodeUnauthorized}
		if route.role != auth.Reader {
			outcomes[auth.Reader] = wire.CodeForbidden
		}
		for role, outcome := range outcomes {
			sendTo(api, route.method, route.path, "{}", "Authorization", "Bearer "+secrets[role])
			events := takeEvents(t, folder)
			if !writes && len(events) == 0 {
				continue
			}
			if !writes || len(events) != 1 || events[0].Who != string(role) || events[0].Outcome != outcome ||
				events[0].Action != route.method+" "+route.path || events[0].Time.IsZero() {
				t.Errorf("%s as %q: got %+v", route.path, role, events)
			}
		}
	}
}

func TestProbesNeedNoTokenAndMetricsDo(t *testing.T) {
	store, secrets := withTokens(t)
	for want, backend := range map[int]*star{http.StatusOK: newStar(1), http.StatusServiceUnavailable: {empty: true}} {
		api := New(backend.backend(), Options{Tokens: store, RequireTokens: true, Metrics: noFigures{}})
		if response := sendTo(api, "GET", "/healthz", ""); response.Code != http.StatusOK || response.Body.String() != "ok\n" {
			t.Errorf("healthz: %d %q", response.Code, response.Body)
		}
		if got := sendTo(api, "GET", "/readyz", "").Code; got != want {
			t.Errorf("readyz: got %d, want %d", got, want)
		}
		if got := sendTo(api, "GET", "/metrics", "").Code; got != http.StatusUnauthorized {
			t.Errorf("metrics without a token: %d", got)
		}
		if got := sendTo(api, "GET", "/metrics", "", "Authorization", "Bearer "+secrets[auth.Reader]).Code; got != http.StatusOK {
			t.Errorf("metrics as a reader: %d", got)
		}
	}
}

type noFigures struct{}

func (noFigures) ServeHTTP(http.ResponseWriter, *http.Request) {}
func (noFigures) Observe(string, int, time.Duration)           {}
