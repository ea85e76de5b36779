package web_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/internal/localtoken"
	"aurum/agent/wire"
)

// serveWithLocalToken starts an agent as on a system that cannot tell who calls. It returns the link that it prints.
func serveWithLocalToken(t *testing.T, listen string) (s *site, link *url.URL) {
	settings := example("sales")
	settings.DataDir, settings.API.Listen = t.TempDir(), listen
	links, served := make(chan string, 1), make(chan error, 1)
	running := must(agent.Start(t.Context(), &settings, agent.Options{UseLocalToken: true, Serving: func(link string) { links <- link }}))
	ctx, cancel := context.WithCancel(t.Context())
	go func() { served <- running.Serve(ctx) }()
	select {
	case printed := <-links:
		link = must(url.Parse(printed))
	case err := <-served:
		t.Fatal(err)
	}
	port := strings.TrimSuffix(link.Path[strings.LastIndex(link.Path, "-")+1:], ".html")
	s = &site{url: "http://127.0.0.1:" + port, stop: sync.OnceFunc(func() {
		cancel()
		check(t, <-served)
		check(t, running.Close())
	})}
	t.Cleanup(s.stop)
	s.Client = must(client.New("localhost:"+port, client.Options{}))
	return s, link
}

func TestTheLocalTokenNeedsNoSetUp(t *testing.T) {
	needChromium(t)
	browser() // before the cache folder moves
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	first, link := serveWithLocalToken(t, "127.0.0.1:0")
	must(first.Wait(t.Context(), client.WaitOptions{}))
	if runtime.GOOS != "windows" && must(os.Stat(link.Path)).Mode()&0o077 != 0 {
		t.Error("others can read the token")
	}

	stranger := must(client.New(first.url, client.Options{Transport: http.DefaultTransport}))
	if _, err := stranger.Tables(t.Context()); !client.HasCode(err, wire.CodeUnauthorized) {
		t.Errorf("a caller who cannot read the file got %v", err)
	}
	for _, monitor := range []string{"/healthz", "/readyz", "/metrics"} {
		response, err := http.Get(first.url + monitor)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != http.StatusOK {
			t.Errorf("%s: %s", monitor, response.Status)
		}
	}
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another address")
		}
	}))
	defer other.Close()
	_, _ = must(client.New(other.URL, client.Options{})).Tables(t.Context())

	b := visit(t, first, "")
	b.sees(".sign-in", "open the link that aurumd printed")
	b.do(chromedp.Navigate(link.String()))
	eventually(t, func() error { // the page is replaced under the first attempts
		_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.querySelector("#sign-out:not([hidden])").isConnected`))
		return err
	})
	b.settle()
	b.until(`!location.href.includes("token") && !document.querySelector(".sign-in")`)

	address := must(url.Parse(first.url))
	old, _ := localtoken.Find(address)
	first.stop()
	if left, _ := localtoken.Find(address); left != "" {
		t.Error("the token outlives its agent")
	}
	serveWithLocalToken(t, address.Host)
	must(first.Status(t.Context(), 1))
	if _, err := must(client.New(first.url, client.Options{Token: old})).Tables(t.Context()); !client.HasCode(err, wire.CodeUnauthorized) {
		t.Errorf("the former token got %v", err)
	}
}
