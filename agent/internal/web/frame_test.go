package web_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"aurum/agent/auth"
)

func TestEveryFileIsServedUnderThePolicy(t *testing.T) {
	s := shared(t).sales
	for _, path := range []string{"/", "/static/main.js", "/static/icon.svg"} {
		response, err := http.Get(s.url + path)
		check(t, err)
		response.Body.Close()
		policy := response.Header.Get("Content-Security-Policy")
		if response.StatusCode != http.StatusOK || !strings.HasPrefix(policy, "default-src 'none'; script-src 'self';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: status %d, policy %q", path, response.StatusCode, policy)
		}
	}
}

func TestAnUnknownPageSaysSo(t *testing.T) {
	visit(t, shared(t).sales, "#/nowhere").sees("main [role=alert]", "There is no such page.")
}

func TestTheChosenThemeOutlastsAReload(t *testing.T) {
	const background = `getComputedStyle(document.body).backgroundColor`
	b := visit(t, shared(t).sales, "#/nowhere")
	light := evaluate[string](b, background)
	b.click("#theme", "Dark")
	if dark := evaluate[string](b.open("#/nowhere"), background); dark == light {
		t.Errorf("the background is still %s", dark)
	}
	b.click("#theme", "Light")
	b.until(background+` === %s && localStorage.length === 0`, light)
}

func TestTheFrameWorksByKeyboard(t *testing.T) {
	b := visit(t, shared(t).sales, pageURL("table", "name", "orders"))
	b.press(kb.Tab + kb.Enter)
	b.until(`document.activeElement.id === "page"`)
	// One event, as from a keyboard: press sends the character apart, where the page cannot cancel it.
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kb.KeyDown, Key: "/", Text: "/"}))
	b.press("a/b" + kb.Enter)
	b.until(`location.hash === %s`, pageURL("search", "q", "a/b"))
	evaluate[bool](b, `history.back(), true`)
	b.sees("h1", "orders.csv")
	b.until(`document.activeElement.id === "page" && document.title === "orders.csv · Aurum"`)
}

func TestAReaderSignsInAndCanOnlyPropose(t *testing.T) {
	locked := example("sales")
	locked.API.RequireTokens, locked.DataDir = true, t.TempDir()
	s := ownSites(t, locked)[0]
	_, token, err := auth.NewStore(locked.DataDir).Create("rui", auth.Reader)
	check(t, err)

	b := visit(t, s, pageURL("table", "name", "orders"))
	b.sees("h1", "Sign in")
	b.press("mistyped" + kb.Enter)
	b.sees("[role=alert]", "The token is wrong")
	b.screenshots("sign-in")
	b.fill(".sign-in input", token+kb.Enter)
	b.sees("h1", "orders.csv")
	b.until(`!location.href.includes(%s) && localStorage.length === 0`, token)

	b.sees(".joins", "Propose a join")
	b.screenshots("table-reader")
	b.click(".joins button", "Propose to remove")
	b.sees(".outcome", "Proposed to remove")
	if offered := b.count(".edit:not([hidden]), a[href^='#/sql']:not([hidden])"); offered > 0 {
		t.Errorf("a reader is offered %d things that would be refused", offered)
	}

	b.click("#sign-out", "")
	b.open(pageURL("table", "name", "orders")).sees("h1", "Sign in")
}

func (s *site) awaitStale(t *testing.T, table string) {
	t.Helper()
	eventually(t, func() error {
		if described, err := s.Describe(t.Context(), table); err != nil || !described.Table.Stale {
			return errors.Join(errors.New("the stopped site's table is not stale"), err)
		}
		return nil
	})
}

func TestAnswersAreMarkedAfterASiteStops(t *testing.T) {
	sites := ownSites(t, example("finance"), example("sales"), example("support"))
	sites[2].stop()
	sites[0].awaitStale(t, "tickets")
	b := visit(t, sites[0], pageURL("table", "name", "tickets"))
	b.sees("h1 .badge", "stale")
	b.sees(".notice.warn", "Stale: its site is offline", "Incomplete: this answer lacks support.")
	b.sees(".columns", "ticket_id")
	b.screenshots("table-stale")

	sites[0].stop()
	b.click(".about button", "Add note")
	b.press("Late" + kb.Tab + kb.Enter)
	b.sees(".about [role=alert]", "The agent does not answer.")
}
