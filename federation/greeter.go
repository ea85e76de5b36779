package federation

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// Rounds of greetings begin at a tick divided by firstRoundDivisor, and slow down to one in roundTicks.
	firstRoundDivisor = 20
	roundTicks        = 2
	maxWaiting        = 1024 // agents that greeted too early, and are greeted back
)

// greeter keeps greeting every known address at which there is no member. That is how a member enters, and how
// partitions heal.
type greeter struct {
	node            *Node
	wake, rivalSeen signal

	mu       sync.Mutex
	underWay map[string]bool   // address → whether to greet it again at once
	waiting  map[string]bool   // addresses to greet once this member has entered
	answered map[string]string // address → the instance that last answered there
	failures map[string]error  // address → why the last greeting came to nothing
	logged   string
}

func newGreeter(n *Node) *greeter {
	return &greeter{
		node: n, wake: newSignal(), rivalSeen: newSignal(),
		underWay: map[string]bool{}, waiting: map[string]bool{}, answered: map[string]string{}, failures: map[string]error{},
	}
}

func (g *greeter) run() {
	n := g.node
	n.running.Go(func() { g.rivalSeen.each(n.ctx, g.checkRivals) })
	first := g.round(false)
	n.running.Go(func() {
		first.Wait()
		g.enterAlone()
	})
	for pause := n.options.Tick / firstRoundDivisor; n.refusal.Load() == nil; {
		select {
		case <-n.ctx.Done():
			return
		case <-g.wake:
			g.round(true)
		case <-time.After(pause):
			g.round(false)
			g.rivalSeen.raise()
			if pause = min(2*pause, roundTicks*n.options.Tick); n.group.Load() == nil {
				pause = min(pause, n.options.Tick/2)
			}
		}
	}
}

// enterAlone starts gossip after every known address has had its chance to object.
func (g *greeter) enterAlone() {
	if federation := g.node.federationID(); federation != "" {
		if _, err := g.node.enter(federation); err != nil && !errors.Is(err, errStopping) {
			g.node.options.Logger.Error("cannot enter the federation", "error", err)
		}
	}
}

func (g *greeter) checkRivals() {
	if rival, found := g.node.liveRival(g.node.roster.own(), true); found {
		g.node.yield(rival)
	}
}

// round greets every absent address. With news, a greeting that is under way is repeated when it ends.
func (g *greeter) round(news bool) *sync.WaitGroup {
	addresses := slices.Clone(g.node.options.Join)
	for _, remembered := range g.node.addresses.Sites() {
		addresses = append(addresses, remembered...)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.node.group.Load() != nil {
		addresses = slices.AppendSeq(addresses, maps.Keys(g.waiting))
		clear(g.waiting)
	}
	slices.Sort(addresses)
	var greetings sync.WaitGroup
	for _, address := range slices.Compact(addresses) {
		g.begin(address, news, &greetings)
	}
	return &greetings
}

// greetBack greets an agent that came before this member had entered: now if it can let this member in, or else later.
func (g *greeter) greetBack(address string, now bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now || g.node.group.Load() != nil {
		g.begin(address, true, new(sync.WaitGroup))
	} else if len(g.waiting) < maxWaiting {
		g.waiting[address] = true
	}
}

// begin starts a greeting if one is needed. The caller holds mu.
func (g *greeter) begin(address string, news bool, greetings *sync.WaitGroup) {
	if again, busy := g.underWay[address]; busy {
		g.underWay[address] = again || news
		return
	}
	if g.present(address) || g.node.ctx.Err() != nil || g.node.refusal.Load() != nil {
		return
	}
	g.underWay[address] = false
	greetings.Add(1)
	g.node.running.Go(func() {
		defer greetings.Done()
		instance, err := g.node.greet(address)
		g.finish(address, instance, err)
		g.logTrouble()
	})
}

// present reports whether a live member is known to be at an address, which may be a host name or an alias.
func (g *greeter) present(address string) bool {
	current := g.node.roster.current.Load()
	if current.hasInstance(g.answered[address]) {
		return true
	}
	return slices.ContainsFunc(current.members, func(m Member) bool { return m.Address == address && m.Node != current.self.Node })
}

func (g *greeter) finish(address, instance string, err error) {
	n := g.node
	// This site's own earlier addresses are greeted only to find a rival, so silence there is no trouble.
	wanted := slices.Contains(n.options.Join, address) || n.addresses.Has(address, n.options.Self.Site)
	harmless := errors.Is(err, errOwnAddress) && n.federationID() != ""
	g.mu.Lock()
	defer g.mu.Unlock()
	g.answered[address] = instance
	delete(g.failures, address)
	if err != nil && wanted && !harmless && n.ctx.Err() == nil {
		g.failures[address] = err
	}
	again := g.underWay[address]
	delete(g.underWay, address)
	if again && err != nil {
		g.begin(address, false, new(sync.WaitGroup))
	}
}

func (g *greeter) failure(address string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failures[address]
}

func (g *greeter) trouble() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var reasons []string
	for _, address := range slices.Sorted(maps.Keys(g.failures)) {
		reasons = append(reasons, fmt.Sprintf("cannot join %s: %s", address, explain(g.failures[address])))
	}
	if reasons == nil {
		return nil
	}
	return errors.New(strings.Join(reasons, "; "))
}

func (g *greeter) logTrouble() {
	trouble := g.node.Trouble()
	if trouble == nil || g.node.refusal.Load() != nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.logged != trouble.Error() {
		g.logged = trouble.Error()
		g.node.options.Logger.Warn("no other site reached yet; still trying", "reason", g.logged)
	}
}

// explain words a failed greeting for an operator, without what differs from one attempt to the next.
func explain(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "it does not answer in time; is the port open for TCP and UDP?"
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host name " + lookup.Name + " does not resolve"
	}
	if errors.As(err, new(tls.RecordHeaderError)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "what listens there does not answer as an agent's federation port does"
	}
	if socket, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Sprintf("it cannot be reached (%v)", socket.Err)
	}
	return err.Error()
}
