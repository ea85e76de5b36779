package federation

import (
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	testTick = 50 * time.Millisecond
	patience = 15 * time.Second
)

// site is a node on loopback, with what its callbacks were told.
type site struct {
	*Node
	adopted, met, refused atomic.Value
	changes               atomic.Int64
}

func settings(t *testing.T, name, federation string, join ...string) Options {
	return Options{
		Secret: "shared secret", Listen: "127.0.0.1:0", Join: join, Compatibility: "sketch 1", Dir: t.TempDir(), Tick: testTick,
		Self:    Identity{Federation: federation, Site: name, Node: "node-" + name[:min(len(name), 32)]},
		KeySeed: "seed of " + name, Trust: func(Identity, bool) Trust { return Admitted },
	}
}

func listen(t *testing.T, options Options) *site {
	t.Helper()
	s := &site{}
	if options.Adopt == nil {
		options.Adopt = func(federation string) error { s.adopted.Store(federation); return nil }
	}
	options.Introduce = func(Identity) []byte { return []byte(options.Self.Site) }
	options.Met = func(who Identity, introduction []byte) { s.met.Store(who.Federation + " " + string(introduction)) }
	options.Refused = func(reason error) { s.refused.Store(reason.Error()) }
	options.Changed = func() { s.changes.Add(1) }
	var err error
	if s.Node, err = Listen(options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func start(t *testing.T, options Options) *site {
	t.Helper()
	s := listen(t, options)
	s.Start()
	return s
}

func pair(t *testing.T) (a, b *site) {
	t.Helper()
	a = start(t, settings(t, "a", "F"))
	b = start(t, settings(t, "b", "", a.Address()))
	allSee(t, "a b", a, b)
	return a, b
}

// crash closes the sockets first, so that nobody hears the goodbye.
func (s *site) crash() {
	s.packets.Close()
	s.cancel()
	s.Close()
}

func (s *site) sees() string {
	var names []string
	for _, member := range s.Members() {
		names = append(names, member.Site)
	}
	return strings.Join(names, " ")
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func allSee(t *testing.T, want string, sites ...*site) {
	t.Helper()
	for _, s := range sites {
		eventually(t, s.options.Self.Site+" sees "+want, func() bool { return s.sees() == want })
	}
}

func troubled(t *testing.T, s *site, want string) {
	t.Helper()
	eventually(t, "trouble with "+want, func() bool { err := s.Trouble(); return err != nil && strings.Contains(err.Error(), want) })
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}
