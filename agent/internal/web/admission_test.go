package web_test

import (
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/config"
	"aurum/federation/memnet"
)

func TestAnAdminApprovesAndRemovesASiteWhosePageSaysWhereItStands(t *testing.T) {
	needChromium(t)
	network := memnet.New(0)
	var sites []*site
	for n, name := range []string{"finance", "sales"} {
		cfg, host := example(name), network.Host(byte(n+1))
		cfg.DataDir, cfg.API.Listen = t.TempDir(), "127.0.0.1:0"
		cfg.Federation = &config.Federation{Listen: host.Address(peerPort), Secret: "a secret for tests, and for nothing else", Bootstrap: n == 0, Admit: config.AdmitApproved}
		if n > 0 {
			cfg.Federation.Join = []string{network.Host(1).Address(peerPort)}
		}
		running := must(agent.Start(t.Context(), &cfg, agent.Options{Tick: tick, Network: host, Logger: slog.New(slog.DiscardHandler)}))
		server := httptest.NewServer(running.Handler())
		t.Cleanup(func() { server.Close(); running.Close() })
		sites = append(sites, &site{Client: must(client.New(server.URL, client.Options{})), url: server.URL})
	}
	waits, admin := visit(t, sites[1], "#/"), visit(t, sites[0], "#/federation")
	admin.sees("#waiting", "sales")
	key := must(sites[0].Members(t.Context())).Waiting[0].Key
	waits.sees("main", "waits for approval", key)
	waits.screenshots("waiting")
	admin.sees("#waiting", key)
	admin.screenshots("federation-waiting")
	admin.click("#waiting button", "Approve")
	admin.sees("main", "Approved sales")
	waits.sees("main", "finance")
	eventually(t, func() error { return sites[1].ready(2) })

	must(sites[0].RemoveMember(t.Context(), "sales"))
	waits.open("#/federation").sees("main", "was removed")
	if text := waits.text("main"); strings.Contains(text, "recover") {
		t.Errorf("a removed site says: %s", text)
	}
}
