// Package drills tests real aurumd processes through crashes, damage and the faults of a federation.
package drills

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"aurum/agent/client"
	"aurum/agent/wire"
)

const shownLogBytes = 16 << 10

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

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline, tick := time.Now().Add(patience), time.Tick(20*time.Millisecond); !holds(); <-tick {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for " + what)
		}
	}
}

// freeAddress picks a port below the range that outgoing connections use, so that it stays free through a restart.
func freeAddress() string {
	for {
		address := fmt.Sprint("127.0.0.1:", 10000+rand.IntN(22000))
		if _, given := givenAddresses.LoadOrStore(address, true); given {
			continue
		}
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
}

// givenAddresses keeps a drill from taking a port that a dead member of another is still greeted at.
var givenAddresses sync.Map

type settings = map[string]any

// process is one aurumd. Its settings are written anew at each start.
type process struct {
	*client.Client
	t        *testing.T
	home     string
	settings settings
	env      []string
	launcher []string // a command that execs the agent
	command  *exec.Cmd
	exited   chan struct{}
}

func newProcess(t *testing.T, site string, folders ...string) *process {
	address := freeAddress()
	var sources []settings
	for _, folder := range folders {
		sources = append(sources, settings{"name": filepath.Base(folder), "path": folder})
	}
	p := &process{Client: must(client.New(address, client.Options{})), t: t, home: t.TempDir(), settings: settings{
		"site": site, "data_dir": "data", "api": settings{"listen": address}, "refresh": settings{"interval": "0s"}, "sources": sources,
	}}
	t.Cleanup(func() {
		p.kill()
		if strings.Contains(p.log(), "DATA RACE") {
			t.Error(site + " has a data race")
		}
		if t.Failed() {
			logged := p.log()
			t.Logf("%s logged:\n%s", site, logged[max(0, len(logged)-shownLogBytes):])
		}
	})
	return p
}

func (p *process) path(elem ...string) string {
	return filepath.Join(append([]string{p.home}, elem...)...)
}

func (p *process) log() string {
	logged, _ := os.ReadFile(p.path("log"))
	return string(logged)
}

func (p *process) start() *process {
	check(p.t, os.WriteFile(p.path("aurum.yaml"), must(json.Marshal(p.settings)), 0o600))
	log := must(os.OpenFile(p.path("log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	defer log.Close()
	args := slices.Concat(p.launcher, []string{must(os.Executable()), "--config", p.path("aurum.yaml")})
	command, exited := exec.Command(args[0], args[1:]...), make(chan struct{})
	command.Env, command.Stdout, command.Stderr = slices.Concat(os.Environ(), p.env, []string{runAsDaemon + "=1"}), log, log
	check(p.t, command.Start())
	p.command, p.exited = command, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	return p
}

func (p *process) site() string { return p.settings["site"].(string) }

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.command != nil
	}
}

// refusal waits for the agent to fail, and returns the reason that it gave.
func (p *process) refusal() string {
	p.t.Helper()
	eventually(p.t, p.site()+" to exit", func() bool { return !p.running() })
	_, reason, given := strings.Cut(p.log(), "aurumd: ")
	if p.command.ProcessState.Success() || !given {
		p.t.Fatalf("%s ended with %v, and gave no reason", p.site(), p.command.ProcessState)
	}
	return reason
}

// kill is kill -9.
func (p *process) kill() {
	if p.command != nil {
		_ = p.command.Process.Kill()
		<-p.exited
	}
}

func (p *process) ready(members int) (status *wire.Status) {
	p.t.Helper()
	for deadline, tick := time.Now().Add(patience), time.Tick(20*time.Millisecond); ; <-tick {
		status, err := p.Status(context.Background(), members)
		if err == nil && status.Ready {
			return status
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s is not ready: %+v, %v", p.settings["site"], status, err)
		}
	}
}

// graph lists every edge without its sites. It is nil if the answer is not complete.
func (p *process) graph() []string {
	var edges []string
	answer, err := p.Edges(context.Background(), client.EdgeFilter{}, func(item client.EdgeItem) error {
		edge := item.Edge
		edge.From.Site, edge.To.Site = "", ""
		edges = append(edges, fmt.Sprint(edge))
		return nil
	})
	if err != nil || !answer.Complete {
		return nil
	}
	slices.Sort(edges)
	return edges
}

// sample copies one department of the example data.
func sample(t *testing.T, department string) string {
	folder := filepath.Join(t.TempDir(), department)
	check(t, os.CopyFS(folder, os.DirFS(filepath.Join("..", "..", "..", "examples", "data", department))))
	return folder
}
