package web_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"aurum/agent"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

func TestTheFederationPageShowsMembers(t *testing.T) {
	b := visit(t, shared(t).support, "#/federation")
	b.sees("main", "leader", "voter", "this site", "every table was read")
	if bars := b.count(".shard-bar"); bars != 3 {
		t.Errorf("%d members have a bar", bars)
	}
	b.click("#disclosure a", "Show it")
	b.sees("#disclosure", "at the level signatures", markupColumn)
	b.screenshots("federation")
}

func TestTheFederationPagePagesProblemsAndDisclosure(t *testing.T) {
	folder := t.TempDir()
	for n := range 51 {
		check(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("broken%d.parquet", n)), []byte("not Parquet"), 0o600))
		check(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("sound%d.csv", n)), []byte("id\n1\n2\n"), 0o600))
	}
	cfg := config.Config{Site: "lab", DataDir: t.TempDir(), Sources: []config.Source{{Name: "files", Path: folder}}}
	b := visit(t, ownSites(t, cfg)[0], "#/federation?disclosure=0")
	for _, part := range []string{"#problems", "#disclosure"} {
		b.sees(part, "1–50 of 51")
		b.click(part+" a", "Next")
		b.sees(part, "51–51 of 51")
		b.until(`document.activeElement.matches(%s)`, part)
	}
	b.becomeReader(cfg, "#/federation?disclosure=0")
	b.sees("#disclosure", "A curator can see")
}

func TestTheFederationPageFollowsAnAgentWithoutASnapshot(t *testing.T) {
	needChromium(t)
	network, cfg := memnet.New(0), example("sales")
	host := network.Host(1)
	cfg.DataDir, cfg.API.Listen = t.TempDir(), "127.0.0.1:0"
	cfg.Federation = &config.Federation{Listen: host.Address(peerPort), Secret: "a secret for tests, and for nothing else", Join: []string{network.Host(2).Address(peerPort)}}
	alone := must(agent.Start(t.Context(), &cfg, agent.Options{Tick: tick, Network: host, Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(func() { alone.Close() })
	// Real sources are read too fast to watch, so the test takes over the status.
	var reading atomic.Pointer[wire.Progress]
	api := alone.Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if progress := reading.Load(); progress != nil && r.URL.Path == "/v1/status" {
			_ = json.NewEncoder(w).Encode(wire.Status{Answer: wire.Done(), Site: cfg.Site, Waiting: "its sources", Progress: progress})
			return
		}
		api.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	b := visit(t, &site{url: server.URL}, "#/federation")
	b.sees("main", "Not ready: waiting for", "none yet")
	b.screenshots("federation-starting")
	reading.Store(&wire.Progress{TablesDone: 3, TablesTotal: 9, Rows: 1200})
	b.sees(".reading", "3 of 9 tables and 1,200 rows")
	server.Close()
	b.sees("[role=alert]", "may be out of date")
}
