package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"aurum/agent/audit"
	"aurum/agent/auth"
	"aurum/agent/auth/providertest"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
)

// company is a site whose people sign in through a provider. Its client has an admin's token.
type company struct {
	*site
	provider *providertest.Provider
	dataDir  string
}

func newCompany(t *testing.T, session time.Duration) company {
	needChromium(t)
	provider := must(providertest.Start(providertest.Options{People: map[string][]string{
		"ana": {"staff", "stewards"}, "rui": {"staff"}, "eve": {"visitors"},
	}}))
	t.Cleanup(func() { provider.Close() })
	cfg, books := example("sales"), example("finance").Sources[0]
	books.Name = "books"
	cfg.Sources, cfg.DataDir, cfg.API.RequireTokens = append(cfg.Sources, books), t.TempDir(), true
	cfg.API.SignIn = provider.Settings(config.Group{Name: "staff", Role: "reader"}, config.Group{Name: "stewards", Role: "curator", SQLSources: []string{"exports"}})
	cfg.API.SignIn.Session = session
	s := ownSites(t, cfg)[0]
	_, secret, err := auth.NewStore(cfg.DataDir).Create("root", auth.Admin)
	check(t, err)
	s.Client = must(client.New(s.url, client.Options{Token: secret}))
	eventually(t, func() error { return s.ready(1) })
	return company{s, provider, cfg.DataDir}
}

func (c company) visit(t *testing.T, page string) *tab {
	return visit(t, c.site, page, c.provider.Issuer)
}

// arrives is until for a condition that holds only after the browser has left the present document.
func (b *tab) arrives(expression string, args ...any) {
	b.t.Helper()
	eventually(b.t, func() error {
		if there, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script("Boolean("+expression+")", args))); err != nil || !there {
			return fmt.Errorf("never true: %s (%w)", script(expression, args), err)
		}
		return nil
	})
}

func (b *tab) goToProvider() {
	b.t.Helper()
	b.until(`document.querySelector(".provider")`)
	b.do(chromedp.Click(chromedp.JSPath(`document.querySelector(".provider")`)))
	b.arrives(`document.activeElement.name === "name"`)
}

func (b *tab) signInAs(name string) {
	b.t.Helper()
	b.goToProvider()
	b.do(chromedp.KeyEvent(name + kb.Enter))
	b.arrives(`document.querySelector("main[aria-busy=false]")`)
	b.settle()
}

func (b *tab) secret() string {
	return evaluate[string](b, `sessionStorage.getItem("aurum.token") ?? ""`)
}

func (b *tab) isRefused(why string) {
	b.t.Helper()
	b.sees(".sign-in [role=alert]", why)
	if b.secret() != "" {
		b.t.Errorf("the tab has a session, despite %q", why)
	}
}

func TestAPersonSignsInWritesAndSignsOut(t *testing.T) {
	c, page := newCompany(t, 0), pageURL("table", "name", "orders")
	b := c.visit(t, page)
	b.screenshots("sign-in-provider")
	b.signInAs("ana")
	b.sees("h1", "orders.csv")
	b.sees("#who", "ana@example.org")
	b.until(`location.search === "" && location.hash === %s && document.querySelector("main a[href^='#/sql']")`, page)

	b.click(".about button", "Add note")
	b.press("Ours" + kb.Tab + kb.Enter)
	b.sees(".about", "Ours", "ana@example.org (person)")
	b.screenshots("signed-in")

	b.open(pageURL("table", "name", "invoices")).sees("h1", "invoices.csv")
	if b.count("main a[href^='#/sql']") > 0 {
		t.Error("she is offered the rows of another source")
	}
	b.click("header nav a", "SQL")
	b.submit("SELECT * FROM orders LIMIT 3")
	b.sees(".output", "3 rows")
	b.submit("SELECT * FROM invoices")
	b.sees(".output [role=alert]", "may read only the rows of exports")

	copied := must(client.New(c.url, client.Options{Token: b.secret()}))
	must(copied.Caller(t.Context()))
	b.click("#sign-out", "")
	b.sees("h1", "Sign in")
	if _, err := copied.Caller(t.Context()); !client.HasCode(err, wire.CodeUnauthorized) {
		t.Errorf("after signing out, the session gave %v", err)
	}
	var actions []string
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(c.dataDir, audit.File))))) {
		if _, action, _ := strings.Cut(line, `"action":"POST /v1/`); strings.Contains(line, `"who":"ana@example.org (person)"`) {
			action, _, _ = strings.Cut(action, `"`)
			actions = append(actions, action)
		}
	}
	if got := strings.Join(actions, " "); got != "sign-in/finish notes/change sign-out" {
		t.Errorf("under her name the audit log has %q", got)
	}
}

func TestGroupsDecideWhatAPersonIsOffered(t *testing.T) {
	b := newCompany(t, 0).visit(t, pageURL("table", "name", "orders"))
	b.signInAs("eve")
	b.isRefused("none of your groups has a role here")
	b.screenshots("sign-in-refused")
	b.signInAs("rui")
	b.sees("h1", "orders.csv")
	for _, page := range []string{pageURL("table", "name", "orders"), "#/", "#/browse", "#/changes", "#/sql"} {
		if offered := b.open(page).count(".edit:not([hidden]), a[href^='#/sql']:not([hidden]), textarea"); offered > 0 {
			t.Errorf("%s offers a reader %d things that would be refused", page, offered)
		}
	}
	b.sees("main", "rui@example.org (person) may not read rows")
}

func TestAFaultyIDTokenOpensNoSession(t *testing.T) {
	c := newCompany(t, 0)
	b := c.visit(t, "#/browse")
	for _, fault := range []struct {
		claim string
		value any
		why   string
	}{
		{"iss", "https://elsewhere.example", "different provider"},
		{"aud", "another-client", "expected audience"},
		{"azp", "another-client", "issued to another client"},
		{"nonce", "another", "nonce belongs to another sign-in"},
		{"nonce", nil, "nonce belongs to another sign-in"},
		{"exp", time.Now().Add(-time.Hour).Unix(), "expired"},
		{"email_verified", false, "not verified your email"},
	} {
		c.provider.Alter(func(claims map[string]any) { claims[fault.claim] = fault.value })
		b.signInAs("ana")
		b.isRefused(fault.why)
	}
	c.provider.Alter(nil)
	c.provider.SetForging(true)
	b.signInAs("ana")
	b.isRefused("failed to verify signature")
	c.provider.SetForging(false)
	b.signInAs("ana")
	b.sees("#who", "ana")
}

func TestAnAnswerForAnotherSignInIsRefused(t *testing.T) {
	c := newCompany(t, 0)
	b := c.visit(t, "#/browse")
	// Ana's own sign-in, begun elsewhere, ends in a link that someone opens in this tab.
	start := evaluate[string](b, `fetch("/v1/sign-in/start", {method: "POST", headers: {"Content-Type": "application/json"}, body: "{}"}).then((r) => r.json()).then((a) => a.url)`)
	hers := must(c.provider.Authorize(start, "ana"))
	b.open("?" + hers.Encode()).isRefused("not started in this tab")

	b.goToProvider()
	b.open("?" + hers.Encode()).isRefused("its state differs")

	// With this tab's state, the code still lacks its PKCE verifier.
	link := evaluate[string](b, `fetch("/v1/sign-in/start", {method: "POST", headers: {"Content-Type": "application/json"}, body: "{}"}).then((r) => r.json())
		.then((a) => (sessionStorage.setItem("aurum.sign-in", JSON.stringify({ticket: a.ticket, page: ""})), a.url))`)
	hers.Set("state", must(url.Parse(link)).Query().Get("state"))
	b.open("?" + hers.Encode()).isRefused("invalid_grant")
}

func TestARotatedKeyIsLearnt(t *testing.T) {
	c := newCompany(t, 0)
	b := c.visit(t, "#/browse")
	b.signInAs("ana")
	c.provider.RotateKey()
	b.open("#/browse").sees("#who", "ana")
	b.click("#sign-out", "")
	b.signInAs("rui")
	b.sees("#who", "rui")
}

func TestAProviderThatIsDownStopsOnlyNewSignIns(t *testing.T) {
	c := newCompany(t, 0)
	before := c.visit(t, "#/browse")
	before.signInAs("ana")
	c.provider.SetDown(true)
	before.open("#/browse").sees("main", "orders.csv")

	b := c.visit(t, "#/browse")
	b.click(".provider", "")
	b.isRefused("cannot use the provider")
	b.fill(".sign-in input", must(c.CreateToken(t.Context(), wire.TokenRequest{Name: "spare", Role: "reader"})).Secret+kb.Enter)
	b.sees("main", "orders.csv")

	c.provider.SetDown(false)
	b.click("#sign-out", "")
	b.signInAs("rui")
	b.sees("#who", "rui")
}

func TestAnotherOriginGetsNothing(t *testing.T) {
	c := newCompany(t, 0)
	b := c.visit(t, "#/browse")
	b.signInAs("ana")
	secret := b.secret()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><title>Other</title>") }))
	defer other.Close()
	ctx, closeTab := chromedp.NewContext(browser(), chromedp.WithNewBrowserContext())
	defer closeTab()
	check(t, chromedp.Do(ctx, chromedp.Navigate(other.URL)))
	stranger := &tab{t, ctx, c.site}
	for _, route := range []string{"sign-in/start", "sign-in/device", "sign-out"} {
		if evaluate[bool](stranger, `fetch(%s, {method: "POST", headers: {"Content-Type": "application/json", Authorization: %s}, body: "{}"}).then(() => true, () => false)`,
			c.url+"/v1/"+route, "Bearer "+secret) {
			t.Errorf("another origin got an answer from %s", route)
		}
	}
	// This kind is sent without asking first, so the agent itself must refuse it.
	evaluate[bool](stranger, `fetch(%s, {method: "POST", mode: "no-cors", credentials: "include", body: "{}"}).then(() => true)`, c.url+"/v1/sign-in/finish")
	eventually(t, func() error {
		if log, err := os.ReadFile(filepath.Join(c.dataDir, audit.StrangersFile)); !strings.Contains(string(log), `sign-in/finish","outcome":"forbidden"`) {
			return fmt.Errorf("the strangers' log has %s (%w)", log, err)
		}
		return nil
	})
	b.open("#/browse").sees("#who", "ana")
}

func TestAnOpenPageReturnsToSignInWhenItsAccessEnds(t *testing.T) {
	c := newCompany(t, 0)
	b := c.visit(t, "#/browse")
	b.fill(".sign-in input", must(c.CreateToken(t.Context(), wire.TokenRequest{Name: "leaver", Role: "reader"})).Secret+kb.Enter)
	b.sees("main", "orders.csv")
	must(c.RevokeToken(t.Context(), "leaver"))
	b.isRefused("was revoked")

	b.fill(".sign-in input", must(c.CreateToken(t.Context(), wire.TokenRequest{Name: "brief", Role: "reader", ExpiresIn: "2s"})).Secret+kb.Enter)
	b.isRefused("token has expired")

	b.signInAs("ana")
	b.sees("main", "orders.csv")
	must(c.EndSessions(t.Context(), "ana@example.org"))
	b.isRefused("session has ended")

	b = newCompany(t, 2*time.Second).visit(t, "#/browse")
	b.signInAs("ana")
	b.isRefused("session has ended")
}
