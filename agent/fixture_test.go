package agent_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

const (
	secret   = "a secret for tests, and for nothing else"
	patience = 2 * time.Minute
	port     = 7421
)

// raced is true under the race detector, where a handshake alone takes much of a short tick.
var raced = func() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

var tick = map[bool]time.Duration{false: 250 * time.Millisecond, true: time.Second}[raced]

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

func eventually(t *testing.T, holds func() error) {
	t.Helper()
	for deadline, ticks := time.Now().Add(patience), time.Tick(tick/5); ; <-ticks {
		err := holds()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// site is an agent in this process, on a network in memory.
type site struct {
	*client.Client
	t       *testing.T
	config  config.Config
	options agent.Options
	host    memnet.Host
	agent   *agent.Agent
}

func newSite(t *testing.T, name string, host memnet.Host, join []string, folders ...string) *site {
	s := &site{t: t, host: host, options: agent.Options{Tick: tick, Network: host}}
	s.config = config.Config{
		Site: name, DataDir: t.TempDir(), API: config.API{Listen: "127.0.0.1:7420"},
		Federation: &config.Federation{Listen: host.Address(port), Secret: secret, Bootstrap: join == nil, Join: join},
	}
	for _, folder := range folders {
		s.config.Sources = append(s.config.Sources, config.Source{Name: filepath.Base(folder), Path: folder})
	}
	s.options.Logger = slog.New(slog.NewTextHandler(t.Output(), nil)).With("agent", name)
	t.Cleanup(s.stop)
	return s
}

type handlerTransport struct{ http.Handler }

func (h handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

func (s *site) start() *site {
	s.agent = must(agent.Start(s.t.Context(), &s.config, s.options))
	s.Client = must(client.New("", client.Options{Transport: handlerTransport{s.agent.Handler()}}))
	return s
}

func (s *site) stop() {
	if s.agent != nil {
		check(s.t, s.agent.Close())
		s.agent = nil
	}
}

func (s *site) readiness(members int) (*wire.Status, error) {
	status := must(s.Status(s.t.Context(), members))
	if !status.Ready {
		return status, fmt.Errorf("%s is not ready: %+v", s.config.Site, status)
	}
	return status, nil
}

func (s *site) ready(members int) (status *wire.Status) {
	s.t.Helper()
	eventually(s.t, func() (err error) {
		status, err = s.readiness(members)
		return err
	})
	return status
}

// graph lists every edge without its sites.
func (s *site) graph() (edges []string, answer *wire.Answer, err error) {
	answer, err = s.Edges(s.t.Context(), client.EdgeFilter{}, func(item client.EdgeItem) error {
		item.From.Site, item.To.Site, item.Also = "", "", slices.Clone(item.Also)
		for i := range item.Also {
			item.Also[i].From.Site, item.Also[i].To.Site = "", ""
		}
		edges = append(edges, fmt.Sprint(item.Edge))
		return nil
	})
	slices.Sort(edges)
	return edges, answer, err
}

// writeLink writes table n of a chain: its key is what table n+1 refers to. A new version has other tags.
func writeLink(t *testing.T, folder string, n, version int) {
	var text strings.Builder
	fmt.Fprintf(&text, "item%c_code,item%c_code,tag,amount\n", 'b'+n, 'a'+n)
	for row := range 40 {
		fmt.Fprintf(&text, "marker-%d-%d,marker-%d-%d,tag%d,%d.25\n", n+1, row, n, row%25, row+4*version+n, 731000+row*(n+1))
	}
	check(t, os.MkdirAll(folder, 0o700))
	check(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("item%c.csv", 'b'+n)), []byte(text.String()), 0o600))
	stamp := time.Unix(int64(1e9+version), 0)
	check(t, os.Chtimes(filepath.Join(folder, fmt.Sprintf("item%c.csv", 'b'+n)), stamp, stamp))
}

// federate makes sites that each hold one table of a chain. None is started.
func federate(t *testing.T, network *memnet.Network, count int) (sites []*site, folders []string) {
	root := t.TempDir()
	for n := range count {
		folders = append(folders, filepath.Join(root, fmt.Sprint("source", n)))
		writeLink(t, folders[n], n, 0)
		var join []string
		if n > 0 {
			join = []string{network.Host(1).Address(port), network.Host(byte(2 + n%(count-1))).Address(port)}
		}
		sites = append(sites, newSite(t, fmt.Sprint("site", count-n), network.Host(byte(n+1)), join, folders[n]))
	}
	return sites, folders
}

// loneGraph is the graph of one agent that reads all the folders.
func loneGraph(t *testing.T, folders []string) []string {
	lone := newSite(t, "lone", memnet.New(0).Host(1), nil, folders...).start()
	defer lone.stop()
	lone.ready(1)
	edges, _, err := lone.graph()
	if err != nil || len(edges) == 0 {
		t.Fatal("the lone agent has no graph", err)
	}
	return edges
}

func converge(t *testing.T, sites []*site, want []string) {
	t.Helper()
	for _, s := range sites {
		s.ready(len(sites))
		eventually(t, func() error {
			if got, answer, err := s.graph(); err != nil || !answer.Complete || !slices.Equal(got, want) {
				return fmt.Errorf("%s has %d edges, not the lone agent's %d: %+v, %w", s.config.Site, len(got), len(want), answer, err)
			}
			return nil
		})
	}
}
