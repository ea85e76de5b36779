package federation

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"aurum/federation/internal/addressbook"
	"aurum/federation/internal/gossip"
	"aurum/federation/internal/link"
)

const (
	// minPatience keeps the timeouts of streams above what a busy machine needs for TLS, however short a tick is.
	minPatience = 500 * time.Millisecond
	// streamPatience is how many times as long as a ping a stream may take to open. A greeting has to outlast a ping.
	streamPatience = 5
)

// HashKey returns the key with which a federation hashes values.
func HashKey(secret string) []byte { return link.DeriveKey(secret, "value hash") }

// Node is this agent's place in a federation.
type Node struct {
	options   Options
	listener  net.Listener
	packets   net.PacketConn
	key       link.SiteKey
	endpoint  *link.Endpoint
	server    *link.Server
	addresses *addressbook.Book
	roster    *roster
	greeter   *greeter
	raft      raftStreams
	handlers  sync.Map // method → handler

	federation atomic.Pointer[string]
	group      atomic.Pointer[gossip.Group] // nil before entering and after leaving
	refusal    atomic.Pointer[error]
	membership sync.Mutex // orders entering, announcing and leaving
	left       bool
	// What other members have said of this one.
	toldRemoved, toldToWait atomic.Bool

	announced, doubted signal
	ctx                context.Context
	cancel             context.CancelFunc
	running            sync.WaitGroup
	start, close       sync.Once
}

// Listen binds the federation's port. Nothing is answered or sent until Start.
func Listen(options Options) (*Node, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	key := link.NewSiteKey(options.KeySeed)
	options.Self.Key = key.Public().Fingerprint()
	endpoint, err := link.New(options.Secret, key, options.Network.Dial, options.Tap)
	if err != nil {
		return nil, fmt.Errorf("federation.secret: %w", err)
	}
	listener, packets, err := options.Network.Listen(options.Listen)
	if err != nil {
		return nil, fmt.Errorf("federation.listen: %w", err)
	}
	address, err := advertised(options.Advertise, listener.Addr())
	if err != nil {
		return nil, errors.Join(fmt.Errorf("federation.advertise: %w", err), listener.Close(), packets.Close())
	}
	n := &Node{options: options, listener: listener, packets: packets, key: key, endpoint: endpoint, announced: newSignal(), doubted: newSignal()}
	n.server = &link.Server{Endpoint: endpoint, Timeout: n.streamTimeout(), Route: n.route, Logger: options.Logger}
	if n.addresses, err = addressbook.Open(options.Dir); err != nil {
		options.Logger.Warn("ignoring the remembered addresses of other sites", "error", err)
	}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.federation.Store(&options.Self.Federation)
	n.greeter = newGreeter(n)
	n.roster = newRoster(n, gossip.Instance{
		Name: rand.Text(), Address: address, Site: options.Self.Site, Node: options.Self.Node, Key: key.Public(), Started: time.Now().UnixNano(),
	})
	return n, nil
}

func (o *Options) complete() error {
	switch {
	case o.Secret == "":
		return errors.New("federation.secret: it is empty")
	case o.KeySeed == "" || o.Trust == nil:
		return errors.New("expected a key of the site's own, and a way to judge others'")
	case o.Self.Site == "" || len(o.Self.Site) > gossip.MaxSiteBytes:
		return fmt.Errorf("site: expected a name of 1 to %d bytes", gossip.MaxSiteBytes)
	case o.Self.Node == "" || max(len(o.Self.Node), len(o.Self.Federation)) > gossip.MaxIDBytes:
		return fmt.Errorf("expected a node id, and ids of at most %d bytes", gossip.MaxIDBytes)
	}
	o.Tick = cmp.Or(o.Tick, time.Second)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	if o.Met == nil {
		o.Introduce, o.Met = func(Identity) []byte { return nil }, func(Identity, []byte) {}
	}
	if o.Applied == nil {
		o.Applied = func(Member) {}
	}
	if o.Network == nil {
		o.Network = sockets{}
	}
	return nil
}

// Start begins to accept, greet and gossip.
func (n *Node) Start() {
	n.start.Do(func() {
		n.running.Go(func() { n.server.Serve(n.ctx, n.listener) })
		n.running.Go(func() { n.doubted.each(n.ctx, n.reconsider) })
		n.running.Go(n.greeter.run)
		n.running.Go(func() { n.announced.each(n.ctx, n.spreadAnnouncement) })
		n.running.Go(func() { n.roster.moved.each(n.ctx, n.saveAddresses) })
		if n.options.Changed != nil {
			n.running.Go(func() { n.roster.changed.each(n.ctx, n.options.Changed) })
		}
	})
}

// Close tells the others that this member leaves, and frees the port. It cancels handlers, and waits for them and for
// callbacks.
func (n *Node) Close() (err error) {
	n.close.Do(func() {
		n.start.Do(func() {})
		n.leave()
		n.cancel()
		err = n.listener.Close()
		_ = n.packets.Close() // gossip has closed it, if it ever ran
		n.raft.close()
		n.running.Wait()
		n.saveAddresses()
	})
	return err
}

// Address returns the IP address and port at which others reach this member.
func (n *Node) Address() string { return n.roster.own().Address }

// Members returns the live members, this one included: one for each site, sorted by site. It must not be changed.
func (n *Node) Members() []Member { return n.roster.current.Load().members }

// Announce tells all members up to gossip.MaxAnnouncementBytes; more is a bug, and panics. It never blocks, and the
// others may see only the latest.
func (n *Node) Announce(announcement []byte) {
	if len(announcement) > gossip.MaxAnnouncementBytes {
		panic(fmt.Sprintf("an announcement of %d bytes is over the limit of %d", len(announcement), gossip.MaxAnnouncementBytes))
	}
	if n.roster.announce(announcement) {
		n.announced.raise()
	}
}

// Trouble says why this member has not reached another yet. It is nil once it has, or if it knows of nobody to reach.
func (n *Node) Trouble() error {
	if refusal := n.refusal.Load(); refusal != nil {
		return *refusal
	}
	if n.toldToWait.Load() && len(n.Members()) == 1 {
		return WaitingError{n.options.Self.Site, n.options.Self.Key}
	}
	if n.roster.hadCompany.Load() {
		return nil
	}
	return n.greeter.trouble()
}

// GreetingTime is how long a member that can reach this one, and knows its address, may take to greet it:
// an attempt that hangs, the pause until the next, and that attempt itself.
func (n *Node) GreetingTime() time.Duration {
	return n.streamTimeout() + roundTicks*n.options.Tick + n.pingTimeout()
}

// OtherVersions names the sites at whose addresses an agent speaks an older protocol, and a newer one.
// They exchange nothing with this member.
func (n *Node) OtherVersions() (older, newer []string) {
	for site, addresses := range n.addresses.Sites() {
		alive := slices.ContainsFunc(n.Members(), func(m Member) bool { return m.Site == site })
		switch other, found := errors.AsType[link.ProtocolError](n.greeter.failure(addresses[0])); {
		case alive || !found:
		case other.Theirs < other.Ours:
			older = append(older, site)
		default:
			newer = append(newer, site)
		}
	}
	slices.Sort(older)
	slices.Sort(newer)
	return older, newer
}

func (n *Node) spreadAnnouncement() {
	n.membership.Lock()
	defer n.membership.Unlock()
	if group := n.group.Load(); group != nil {
		group.Update()
	}
}

func (n *Node) saveAddresses() {
	if err := n.addresses.Save(); err != nil {
		n.options.Logger.Warn("cannot remember the addresses of other sites", "error", err)
	}
}

func (n *Node) federationID() string         { return *n.federation.Load() }
func (n *Node) pingTimeout() time.Duration   { return max(n.options.Tick, minPatience) }
func (n *Node) streamTimeout() time.Duration { return streamPatience * n.pingTimeout() }

// signal wakes one goroutine. Raises that come while it is busy count as one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (s signal) each(ctx context.Context, do func()) {
	for {
		select {
		case <-s:
			do()
		case <-ctx.Done():
			return
		}
	}
}
