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
	"time"

	"golang.org/x/sys/unix"

	"aurum/agent/client"
)

// partitionTime is well past the half minute after which gossip forgets a dead member.
const partitionTime = 65 * time.Second

const dropAllButLoopback = `add table inet cut
add chain inet cut in { type filter hook input priority 0; policy drop; }
add rule inet cut in iifname lo accept
add chain inet cut out { type filter hook postrouting priority 0; policy drop; }
add rule inet cut out oifname lo accept`

func TestALongPartitionHealsUnaided(t *testing.T) {
	hub := newNamespace(t)
	hub.run("ip", "link", "add", "hub", "up", "type", "bridge")
	d := newDrill(t)
	hosts := map[*process]namespace{}
	for i, p := range d.members {
		hosts[p] = hub.attach(p, i+1)
		p.env = nil // the real aurumd, in real time
	}
	d.sales.joins(d.finance)
	d.support.joins(d.finance)
	cutOff := d.form().leader()
	majority := d.without(cutOff)
	hosts[cutOff].run("nft", dropAllButLoopback)
	healAt := time.Now().Add(partitionTime)
	check(t, d.honest(d.members))
	t.Parallel() // only now, so that the minute passes while other drills run

	d.awaitLoss(cutOff)
	d.awaitLoss(majority...)
	d.awaitTruth(majority, withoutValues...)
	d.change(majority[0])
	d.awaitTruth(majority, allTables)
	for ; time.Now().Before(healAt); <-time.After(time.Second) {
		check(t, d.honest(d.members))
	}
	check(t, cutOff.sees(1))
	hosts[cutOff].run("nft", "delete table inet cut")
	d.converge(d.members)
}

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
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // never unlocked, so that the thread ends with this goroutine
		var handle *os.File
		if handle, err = os.Open(filepath.Join("/var/run/netns", n.name)); err != nil {
			return
		}
		if err = errors.Join(unix.Setns(int(handle.Fd()), unix.CLONE_NEWNET), handle.Close()); err == nil {
			conn, err = new(net.Dialer).DialContext(ctx, network, address)
		}
	}()
	<-done
	return conn, err
}
