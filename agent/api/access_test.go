package api

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"aurum/agent/auth"
	"aurum/agent/client"
	"aurum/agent/wire"
)

// withTokens returns a store that has one token of each role, named after it.
func withTokens(t *testing.T) (*auth.Store, map[auth.Role]string) {
	t.Helper()
	store, secrets := auth.NewStore(t.TempDir()), map[auth.Role]string{}
	for _, role := range []auth.Role{auth.Reader, auth.Curator, auth.Admin} {
		var err error
		if _, secrets[role], err = store.Grant(auth.Caller{Name: string(role), Role: role, SQL: true}); err != nil {
			t.Fatal(err)
		}
	}
	return store, secrets
}

func TestEachRouteNeedsItsRole(t *testing.T) {
	store, secrets := withTokens(t)
	adminOnly := []string{"/v1/members/remove", "/v1/members/approve", "/v1/recover", "/v1/backup", "/v1/restore", "/v1/tokens", "/v1/tokens/revoke", "/v1/sessions/end"}
	curators := []string{"/v1/views/create", "/v1/views/drop", "/v1/cache", "/v1/cache/add", "/v1/cache/drop", "/v1/notes/change", "/v1/refresh", "/v1/proposals/accept", "/v1/proposals/reject", "/v1/decisions/undo", "/v1/disclosure", "/v1/disclosure/columns", "/v1/verify",
		"/v1/rules/keep", "/v1/rules/drop", "/v1/access/answer", "/v1/notes/move", "/v1/import", "/api/v1/lineage"}
	barred := map[auth.Role][]string{auth.Reader: slices.Concat(curators, adminOnly), auth.Curator: adminOnly}
	for _, required := range []bool{false, true} {
		api, routes := idleAPI(Options{Tokens: store, RequireTokens: required})
		for _, route := range routes {
			status := func(headers ...string) int {
				return sendTo(api, route.method, route.path, "{}", headers...).Code
			}
			if route.strangers {
				if got := status("Authorization", "Bearer wrong"); got != http.StatusOK || !strings.HasPrefix(route.path, "/v1/sign-in") {
					t.Errorf("%s is open to strangers, and gave %d", route.path, got)
				}
				if got := status("Origin", "http://other.example"); got != http.StatusForbidden {
					t.Errorf("%s from another origin: %d", route.path, got)
				}
				continue
			}
			if got := status(); (got == http.StatusUnauthorized) != required || got == http.StatusForbidden {
				t.Errorf("%s without a token, required %v: %d", route.path, required, got)
			}
			for _, wrong := range []string{"", "Bearer", "Bearer wrong", "Basic " + secrets[auth.Admin]} {
				if got := status("Authorization", wrong); got != http.StatusUnauthorized {
					t.Errorf("%s with %q: %d", route.path, wrong, got)
				}
			}
			for role, secret := range secrets {
				got := status("Authorization", "Bearer "+secret)
				if got == http.StatusUnauthorized || (got == http.StatusForbidden) != slices.Contains(barred[role], route.path) {
					t.Errorf("%s as %s: %d", route.path, role, got)
				}
			}
		}
	}
}

func TestNoRoleImpliesThePermissionSQL(t *testing.T) {
	store := auth.NewStore(t.TempDir())
	_, secret, err := store.Create("ana", auth.Admin)
	if err != nil {
		t.Fatal(err)
	}
	barred := []string{"/v1/sql", "/v1/join/rows", "/v1/views/create", "/v1/views/drop", "/v1/cache", "/v1/cache/add", "/v1/cache/drop"}
	api, routes := idleAPI(Options{Tokens: store})
	for _, route := range routes {
		if got := sendTo(api, route.method, route.path, "{}", "Authorization", "Bearer "+secret).Code; (got == http.StatusForbidden) != slices.Contains(barred, route.path) {
			t.Errorf("%s: %d", route.path, got)
		}
	}
}

func TestWithTokensAnyHostButNoOtherOrigin(t *testing.T) {
	store, secrets := withTokens(t)
	api := New(newStar(1).backend(), Options{Tokens: store, RequireTokens: true})
	for origin, want := range map[string]int{"": 200, "http://hq.example": 200, "http://other.example": 403, "null": 403} {
		response := sendTo(api, "GET", "/v1/status", "", "Host", "hq.example", "Origin", origin, "Authorization", "bearer "+secrets[auth.Reader])
		if response.Code != want {
			t.Errorf("%q: got %d, want %d", origin, response.Code, want)
		}
	}
}

func TestTheBackendsRefusalsPassThrough(t *testing.T) {
	for code, want := range map[string]int{wire.CodeNoQuorum: 503, wire.CodeRefused: 409} {
		s := &star{refusal: fmt.Errorf("wrapped: %w", refuse(code, "no"))}
		if response := send(s, "POST", "/v1/recover", "{}"); response.Code != want || !reflect.DeepEqual(s.caller, auth.Caller{Name: "local", Role: auth.Admin, SQL: true}) {
			t.Errorf("%s: got %d for %v", code, response.Code, s.caller)
		}
	}
}

func TestATokensLifeOverTLS(t *testing.T) {
	store, secrets := withTokens(t)
	s := newStar(1)
	server := httptest.NewTLSServer(New(s.backend(), Options{Tokens: store, RequireTokens: true}))
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	connect := func(token, authority string) *client.Client {
		c, err := client.New(server.URL, client.Options{Token: token, CACert: authority})
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	if _, err := connect(secrets[auth.Admin], "").Members(t.Context()); err == nil || errors.Is(err, client.ErrUnreachable) {
		t.Errorf("an unknown authority gave %v", err)
	}
	admin := connect(secrets[auth.Admin], authority)
	token, err := admin.CreateToken(t.Context(), wire.TokenRequest{Name: "ana", Role: "admin"})
	if err != nil {
		t.Fatal(err)
	}
	ana := connect(token.Secret, authority)
	if _, err := ana.RemoveMember(t.Context(), "branch"); err != nil || s.caller.Name != "ana" {
		t.Errorf("got %v for %v", err, s.caller)
	}
	if _, err := admin.RevokeToken(t.Context(), "ana"); err != nil {
		t.Fatal(err)
	}
	if _, err := ana.Tokens(t.Context()); !client.HasCode(err, wire.CodeUnauthorized) {
		t.Errorf("a revoked token gave %v", err)
	}
}
