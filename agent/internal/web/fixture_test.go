package web_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

const (
	patience = 90 * time.Second
	tick     = 500 * time.Millisecond
	peerPort = 7421

	// The shared federation has this table, at the site support. Its first column refers to the customers,
	// and it and its markupColumn have markupNote. A test fails if any of these becomes an element.
	markupTable  = "<blink>survey.csv"
	markupColumn = "<blink>mood</blink> <img src=x>"
	markupNote   = "<blink>Ask</blink> Ana & Bo <script>first</script>"
)

// atExit undoes what the tests share.
var atExit []func()

func TestMain(m *testing.M) {
	defer func() {
		for i := range atExit {
			atExit[len(atExit)-1-i]()
		}
	}()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(holds func() error) error {
	for deadline, ticks := time.Now().Add(patience), time.Tick(25*time.Millisecond); ; <-ticks {
		if err := holds(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func eventually(t *testing.T, holds func() error) {
	t.Helper()
	check(t, await(holds))
}

// site is an agent in this process. Its API is on loopback, and its peers on a network in memory.
type site struct {
	*client.Client
	url  string
	stop func()
}

// startSites starts a federation with a site for each config, which needs only its name and sources.
func startSites(root string, cleanup func(func()), configs ...config.Config) (sites []*site) {
	network := memnet.New(0)
	for n, cfg := range configs {
		host := network.Host(byte(n + 1))
		if cfg.DataDir == "" {
			cfg.DataDir = filepath.Join(root, "state", cfg.Site)
		}
		cfg.API.Listen = "127.0.0.1:0"
		cfg.Federation = &config.Federation{Listen: host.Address(peerPort), Secret: "a secret for tests, and for nothing else", Bootstrap: n == 0}
		if n > 0 {
			cfg.Federation.Join = []string{network.Host(1).Address(peerPort)}
		}
		running := must(agent.Start(context.Background(), &cfg, agent.Options{Tick: tick, Network: host, Logger: slog.New(slog.DiscardHandler)}))
		server := httptest.NewServer(running.Handler())
		stop := sync.OnceFunc(func() {
			server.Close()
			running.Close()
		})
		cleanup(stop)
		sites = append(sites, &site{must(client.New(server.URL, client.Options{})), server.URL, stop})
	}
	for n, s := range sites {
		if !configs[n].API.RequireTokens {
			must(s, await(func() error { return s.ready(len(sites)) }))
		}
	}
	return sites
}

func (s *site) ready(members int) error {
	status, err := s.Status(context.Background(), members)
	if err == nil && !status.Ready {
		return fmt.Errorf("not ready: %+v", status)
	}
	return err
}

// ownSites starts a federation for one test, which may change it.
func ownSites(t *testing.T, configs ...config.Config) []*site {
	needChromium(t)
	return startSites(t.TempDir(), t.Cleanup, configs...)
}

// example is the site that reads one folder of examples/data, as the source exports.
func example(name string) config.Config {
	return config.Config{Site: name, Sources: []config.Source{{
		Name: "exports", Path: must(filepath.Abs("../../../examples/data/" + name)), Contact: name + "@wholesale.example", SQL: true,
	}}}
}

// wholesale is the federation that tests share, and must leave as they found it.
type wholesale struct{ finance, sales, support *site }

func shared(t *testing.T) wholesale {
	needChromium(t)
	return startWholesale()
}

var startWholesale = sync.OnceValue(func() wholesale {
	root := must(os.MkdirTemp("", "aurum-web"))
	cleanup := func(undo func()) { atExit = append(atExit, undo) }
	cleanup(func() { _ = os.RemoveAll(root) })

	var survey strings.Builder
	fmt.Fprintf(&survey, "customer_id,%s\n", markupColumn)
	for row := range 60 {
		fmt.Fprintf(&survey, "C-%d,<blink>level %d</blink>\n", 1001+row%40, row%3)
	}
	forms := filepath.Join(root, "forms")
	must(forms, os.Mkdir(forms, 0o700))
	must(forms, os.WriteFile(filepath.Join(forms, markupTable), []byte(survey.String()), 0o600))
	support := example("support")
	support.Sources = append(support.Sources, config.Source{Name: "forms", Path: forms, SQL: true})

	sites := startSites(root, cleanup, example("finance"), example("sales"), support)
	table := "support/forms/" + markupTable
	for _, target := range []string{table, table + ":" + markupColumn} {
		must(sites[1].ChangeNote(context.Background(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: target}, Text: new(markupNote)}))
	}
	return wholesale{sites[0], sites[1], sites[2]}
})
