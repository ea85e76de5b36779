package drills

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"aurum/agent/client"
)

// namespace is a network namespace with no link to the machine's own network.
type namespace struct {
	t    *testing.T
	name string
}

func newNamespace(t *testing.T) namespace {
	t.Helper()
	n := namespace{t, "aurum-drill-" + rand.Text()[:10]}
	_, err := exec.LookPath("nft")
	if err == nil {
		err = run("ip", "netns", "add", n.name)
	}
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("this drill needs root, iproute2 and nftables: ", err)
	}
	check(t, err)
	t.Cleanup(func() { check(t, run("ip", "netns", "delete", n.name)) })
	n.run("ip", "link", "set", "lo", "up")
	return n
}

func run(args ...string) error {
	if output, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, output)
	}
	return nil
}

func (n namespace) launcher() []string { return []string{"ip", "netns", "exec", n.name} }

func (n namespace) run(args ...string) {
	n.t.Helper()
	check(n.t, run(append(n.launcher(), args...)...))
}

// attach gives an agent a namespace of its own, wired to this one's bridge.
func (n namespace) attach(p *process, number int) namespace {
	host := newNamespace(n.t)
	port, ip := fmt.Sprint("port", number), fmt.Sprint("192.0.2.", number)
	n.run("ip", "link", "add", port, "type", "veth", "peer", "name", "eth0", "netns", host.name)
	n.run("ip", "link", "set", port, "master", "hub", "up")
	host.run("ip", "address", "add", ip+"/24", "dev", "eth0")
	host.run("ip", "link", "set", "eth0", "up")
	transport := &http.Transport{DialContext: host.dial}
	n.t.Cleanup(transport.CloseIdleConnections)
	p.Client = must(client.New(p.settings["api"].(settings)["listen"].(string), client.Options{Transport: transport}))
	p.launcher, p.federation()["listen"] = host.launcher(), ip+":7421"
	return host
}

// dial connects from inside the namespace.
func (n namespace) dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	err = n.within(func() error {
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

// within opens sockets inside the namespace.
func (n namespace) within(open func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so that the thread ends with this goroutine
		handle, err := os.Open(filepath.Join("/var/run/netns", n.name))
		if err == nil {
			err = errors.Join(unix.Setns(int(handle.Fd()), unix.CLONE_NEWNET), handle.Close())
		}
		if err == nil {
			err = open()
		}
		done <- err
	}()
	return <-done
}
