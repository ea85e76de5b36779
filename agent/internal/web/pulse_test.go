package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// relay passes requests to a site, unless the function that is set on it deals with them.
type relay struct {
	*site
	step atomic.Pointer[func(http.ResponseWriter, *http.Request) (done bool)]
}

func newRelay(t *testing.T, to *site) *relay {
	proxy, r := httputil.NewSingleHostReverseProxy(must(url.Parse(to.url))), &relay{}
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if step := r.step.Load(); step == nil || !(*step)(w, request) {
			proxy.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(server.Close)
	r.site = &site{url: server.URL}
	return r
}

func (r *relay) set(step func(http.ResponseWriter, *http.Request) bool) { r.step.Store(&step) }

func TestAPageSaysThatItsAgentHangsAndRecovers(t *testing.T) {
	r, back := newRelay(t, shared(t).sales), make(chan struct{})
	b := visit(t, r.site, "#/")
	r.set(func(http.ResponseWriter, *http.Request) bool {
		select {
		case <-back:
		case <-t.Context().Done():
		}
		return false
	})
	evaluate[bool](b, `location.hash = %s, true`, pageURL("table", "name", "orders"))
	b.until(`document.getElementById("silence").checkVisibility()`)
	close(back)
	b.sees("h1", "orders.csv")
	b.until(`document.getElementById("silence").hidden`)
}

func TestWhatFailedIsLoadedWhenTheAgentIsBack(t *testing.T) {
	r := newRelay(t, shared(t).sales)
	drop := func(prefix string) {
		r.set(func(_ http.ResponseWriter, request *http.Request) bool {
			if strings.HasPrefix(request.URL.Path, prefix) || request.URL.Path == "/healthz" {
				panic(http.ErrAbortHandler)
			}
			return false
		})
	}
	drop("/v1/")
	b := visit(t, r.site, pageURL("table", "name", "orders"))
	b.sees("main", "The agent does not answer.")
	b.until(`document.getElementById("silence").checkVisibility()`)
	b.screenshots("silence")
	r.step.Store(nil)
	b.arrives(`document.querySelector(".table-page")`)

	drop("/v1/joins")
	b.open(pageURL("table", "name", "orders")).sees(".joins", "The agent does not answer.")
	r.step.Store(nil)
	b.sees(".joins", "customers.csv")
}

func TestLongRequestsAreNoHang(t *testing.T) {
	const probes, browserConnections = 3, 6
	r := newRelay(t, shared(t).sales)
	b := visit(t, r.site, "#/sql")
	var held, probed atomic.Int32
	r.set(func(_ http.ResponseWriter, request *http.Request) bool {
		if request.URL.Path == "/v1/tables" {
			held.Add(1)
			<-request.Context().Done()
		} else if request.URL.Path == "/healthz" && held.Load() >= browserConnections-1 {
			probed.Add(1)
		}
		return request.URL.Path == "/v1/tables"
	})
	b.submit("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n")
	evaluate[bool](b, `Array.from({length: %s}, (_, i) => fetch("/v1/tables?" + i)), true`, 2*browserConnections)
	eventually(t, func() error {
		if probed.Load() < probes {
			return fmt.Errorf("%d probes came through beside %d long requests", probed.Load(), held.Load())
		}
		return nil
	})
	b.until(`document.getElementById("silence").hidden`)
	b.sees(".output", "Running…")
}

func TestAPageWithoutASnapshotGivesTheAgentsCause(t *testing.T) {
	r := newRelay(t, shared(t).sales)
	r.set(func(w http.ResponseWriter, request *http.Request) bool {
		switch request.URL.Path {
		case "/v1/overview":
			http.Error(w, `{"error": {"code": "no_snapshot", "message": "there is no graph"}}`, http.StatusServiceUnavailable)
		case "/v1/status":
			fmt.Fprint(w, `{"waiting": "an admin's approval"}`)
		default:
			return false
		}
		return true
	})
	b := visit(t, r.site, "#/")
	b.sees("main", "There is no graph. It waits for an admin's approval.")
	r.step.Store(nil)
	b.sees("main", "finance")
}
