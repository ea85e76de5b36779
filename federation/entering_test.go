package federation

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"aurum/federation/internal/gossip"
)

func TestSitesStartInAnyOrder(t *testing.T) {
	for _, order := range []string{"abc", "acb", "bac", "bca", "cab", "cba"} {
		t.Run(order, func(t *testing.T) {
			t.Parallel()
			a := listen(t, settings(t, "a", "F"))
			b := listen(t, settings(t, "b", "", a.Address()))
			c := listen(t, settings(t, "c", "", "localhost:"+portOf(b.Address())))
			for _, name := range order {
				[]*site{a, b, c}[name-'a'].Start()
			}
			allSee(t, "a b c", a, b, c)
			if c.adopted.Load() != "F" || c.Members()[2].Federation != "F" || c.Trouble() != nil {
				t.Errorf("adopted %v, members %v, trouble %v", c.adopted.Load(), c.Members(), c.Trouble())
			}
		})
	}
}

func TestEnteringWaitsForNoTick(t *testing.T) {
	slow := func(options Options) Options { options.Tick = time.Hour; return options }
	a := listen(t, slow(settings(t, "a", "F")))
	b := start(t, slow(settings(t, "b", "", a.Address())))
	c := start(t, slow(settings(t, "c", "", b.Address())))
	troubled(t, c, "has not entered")
	a.Start()
	allSee(t, "a b c", b)
}

func TestTroubleNamesItsCause(t *testing.T) {
	a := start(t, settings(t, "a", "F"))
	gone := start(t, settings(t, "gone", "F"))
	gone.Close()
	for want, spoil := range map[string]func(*Options){
		"different federation.secret":               func(o *Options) { o.Secret = "another" },
		`"sketch 1" and this agent with "sketch 2"`: func(o *Options) { o.Compatibility = "sketch 2" },
		"another federation":                        func(o *Options) { o.Self.Federation = "G" },
		gone.Address() + ": it cannot be reached":   func(o *Options) { o.Join = []string{gone.Address()} },
		"disk is full":                              func(o *Options) { o.Adopt = func(string) error { return errors.New("disk is full") } },
	} {
		options := settings(t, "b", "", a.Address())
		spoil(&options)
		b := start(t, options)
		troubled(t, b, want)
		if a.sees() != "a" || b.sees() != "b" || b.adopted.Load() != nil || a.Trouble() != nil {
			t.Errorf("%s: a sees %q, b sees %q, a's trouble %v", want, a.sees(), b.sees(), a.Trouble())
		}
		b.Close()
	}
	newer := listen(t, settings(t, "b", "", a.Address()))
	newer.endpoint.Protocol++
	newer.Start()
	troubled(t, newer, "protocol version 2 and this agent speaks 3")
}

func TestRestartAtNewAddress(t *testing.T) {
	a, b := pair(t)
	a.crash()
	options := a.options // no join: it has only what it remembered
	again := start(t, options)
	allSee(t, "a b", again)
	eventually(t, "b has the new address", func() bool { return b.Members()[0].Address == again.Address() })
	if again.refused.Load() != nil {
		t.Error(again.refused.Load())
	}
}

func TestCrashAndLeaveAreNoticed(t *testing.T) {
	a, b := pair(t)
	c := start(t, settings(t, "c", "", a.Address()))
	allSee(t, "a b c", a, b, c)
	c.crash()
	allSee(t, "a b", a, b)
	before := a.changes.Load()
	b.Close()
	allSee(t, "a", a)
	eventually(t, "Changed is called", func() bool { return a.changes.Load() > before })
}

func TestSecondClaimantIsRefused(t *testing.T) {
	a, b := pair(t)
	copied := settings(t, "a", "F")
	eventually(t, "addresses are stored", func() bool { _, err := os.Stat(a.options.Dir + "/addresses.json"); return err == nil })
	stored, _ := os.ReadFile(a.options.Dir + "/addresses.json")
	if err := os.WriteFile(copied.Dir+"/addresses.json", stored, 0o600); err != nil {
		t.Fatal(err)
	}
	sameSite, sameNode := settings(t, "b", "", a.Address()), settings(t, "c", "F", a.Address())
	sameSite.Self.Node, sameNode.Self.Node = "fresh", "node-b"
	for _, each := range []struct {
		options Options
		rival   *site
	}{{copied, a}, {sameSite, b}, {sameNode, b}} {
		second := start(t, each.options)
		eventually(t, "refusal", func() bool { return second.refused.Load() != nil })
		if reason := second.refused.Load().(string); !strings.Contains(reason, each.rival.Address()) || second.roster.hadCompany.Load() {
			t.Errorf("reason %q, gossiped %v", reason, second.roster.hadCompany.Load())
		}
	}
	if a.refused.Load() != nil || b.refused.Load() != nil {
		t.Error("an original was refused")
	}
}

// severable is real sockets, which send nothing while cut.
type severable struct{ cut atomic.Bool }

func (s *severable) Listen(address string) (net.Listener, net.PacketConn, error) {
	listener, packets, err := sockets{}.Listen(address)
	return listener, severablePackets{packets, s}, err
}

func (s *severable) Dial(ctx context.Context, address string) (net.Conn, error) {
	if s.cut.Load() {
		return nil, errors.New("cut")
	}
	return sockets{}.Dial(ctx, address)
}

type severablePackets struct {
	net.PacketConn
	network *severable
}

func (p severablePackets) WriteTo(packet []byte, to net.Addr) (int, error) {
	if p.network.cut.Load() {
		return len(packet), nil
	}
	return p.PacketConn.WriteTo(packet, to)
}

func TestPartitionHealsAndTheYoungerTwinYields(t *testing.T) {
	network := &severable{}
	on := func(options Options) Options { options.Network = network; return options }
	a := start(t, on(settings(t, "a", "F")))
	b := start(t, on(settings(t, "b", "", a.Address())))
	allSee(t, "a b", a, b)
	network.cut.Store(true)
	allSee(t, "a", a)
	allSee(t, "b", b)
	twin := start(t, on(settings(t, "b", "F", a.Address())))
	eventually(t, "the twin gossips alone", func() bool { return twin.group.Load() != nil })
	network.cut.Store(false)
	eventually(t, "the twin yields", func() bool { return twin.refused.Load() != nil })
	eventually(t, "a has the original", func() bool { m := a.Members(); return len(m) == 2 && m[1].Address == b.Address() })
	allSee(t, "a b", b)
	if b.refused.Load() != nil {
		t.Error(b.refused.Load())
	}
}

func TestOtherFederationOnADeadMembersPort(t *testing.T) {
	options := settings(t, "a", "F")
	a := start(t, options)
	b := start(t, settings(t, "b", "", a.Address()))
	allSee(t, "a b", a, b)
	b.crash()

	options = settings(t, "stranger", "G")
	options.Listen = b.Address()
	stranger := start(t, options)
	eventually(t, "the stranger is greeted", func() bool { return stranger.met.Load() == "F a" && a.met.Load() == "G stranger" })
	allSee(t, "a", a)
	stranger.Close()
	if stranger.roster.hadCompany.Load() {
		t.Error("the stranger was drawn in")
	}

	options = settings(t, "b", "H")
	options.Listen = b.Address()
	wiped := start(t, options)
	greeting := start(t, settings(t, "b", "I", a.Address()))
	for _, s := range []*site{wiped, greeting} {
		eventually(t, "an introduction", func() bool { return s.met.Load() == "F a" })
	}
	if a.sees() != "a" || wiped.sees() != "b" {
		t.Errorf("a sees %q, the wiped site %q", a.sees(), wiped.sees())
	}
}

func TestLongestMetadataSpreads(t *testing.T) {
	a := start(t, settings(t, "a", strings.Repeat("F", gossip.MaxIDBytes)))
	options := settings(t, strings.Repeat("s", gossip.MaxSiteBytes), "", a.Address())
	options.Self.Node = strings.Repeat("n", gossip.MaxIDBytes)
	long := listen(t, options)
	for _, fill := range []byte{1, 2} { // before entering, and after
		want := bytes.Repeat([]byte{fill}, gossip.MaxAnnouncementBytes)
		long.Announce(want)
		long.Start()
		eventually(t, "the announcement", func() bool { m := a.Members(); return len(m) == 2 && bytes.Equal(m[1].Announcement, want) })
	}
}

func TestListenNamesTheSetting(t *testing.T) {
	taken, unreachable := settings(t, "b", ""), settings(t, "b", "")
	taken.Listen, unreachable.Advertise = listen(t, settings(t, "a", "F")).Address(), "0.0.0.0:7421"
	for want, options := range map[string]Options{"federation.listen": taken, "federation.advertise": unreachable} {
		if _, err := Listen(options); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
	named := settings(t, "c", "")
	named.Advertise = "localhost:7421"
	if got := listen(t, named).Address(); got != "127.0.0.1:7421" {
		t.Errorf("advertises %s", got)
	}
}

func TestPreferredAddress(t *testing.T) {
	var ips []netip.Addr
	for _, better := range []string{"::1", "127.0.0.1", "2001:db8::1", "192.0.2.1", "10.0.0.1"} {
		ips = append(ips, netip.MustParseAddr(better), netip.MustParseAddr("fe80::1"))
		if got, err := preferred(ips); err != nil || got.String() != better {
			t.Errorf("of %v: got %v, %v", ips, got, err)
		}
	}
}
