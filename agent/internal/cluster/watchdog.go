package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	"aurum/agent/internal/member"
	"aurum/federation"
	"aurum/federation/metalog"
)

// How long the watchdog waits, in ticks.
const (
	// stuckTicks is for a member that hears the leader, and comes no nearer to it.
	stuckTicks = 30
	// deadLogTicks is for a log whose voters are known to be gone, and silentLogTicks for one that only elects no leader.
	deadLogTicks   = 3
	silentLogTicks = 30
	// turnTicks lets one member recover the log before the next would.
	turnTicks = 4
)

// Watchdog mends what raft cannot, because raft trusts that no voter ever forgets: a member whose state differs from the
// leader's, and a log that can never have a quorum again. Either way the members' entries are merged, so none is lost.
type Watchdog struct {
	Cluster *Cluster

	checked time.Time
	// seen is what the member has looked like since a time.
	seen  observation
	since time.Time
}

type observation struct {
	leader            string
	applied, received uint64
}

// Check looks once a tick.
func (w *Watchdog) Check(ctx context.Context) error {
	c := w.Cluster
	if c.node == nil || time.Since(w.checked) < c.options.Tick/2 {
		return nil
	}
	w.checked = time.Now()
	own := c.log.Position()
	now := observation{c.Leader(), own.Index, c.log.Received()}
	sound := c.log.Failure() == nil && !c.Removed()
	if now != w.seen || !sound || w.since.IsZero() {
		w.seen, w.since = now, time.Now()
	}
	switch {
	case c.log.Leading() && c.log.Failure() != nil:
		c.resign(ctx)
		return nil
	case !sound || now.leader == c.Self():
		return nil
	case now.leader == "":
		return w.checkQuorum(ctx)
	}
	return w.compare(ctx, own)
}

func (w *Watchdog) waited(ticks int) bool {
	return time.Since(w.since) >= time.Duration(ticks)*w.Cluster.options.Tick
}

// compare starts afresh in the leader's log if this member's state is not one that the leader's log leads through.
func (w *Watchdog) compare(ctx context.Context, own metalog.Position) error {
	c := w.Cluster
	leader, err := call[metalog.Position](ctx, c.remote(w.seen.leader), healthTicks, methodPosition, own.Index)
	if err != nil || leader == own || w.seen.received == 0 && own.Index == 0 {
		w.since = time.Now()
		return nil //nolint:nilerr // an unreachable leader shows nothing
	}
	if leader.Index > own.Index && !w.waited(stuckTicks) {
		return nil
	}
	return c.place.move("this member's state differs from the leader's, so it joins again and merges its entries",
		identity{Node: randomID(), Federation: c.place.current().Federation, FormerRoll: rollOf(c.roll())})
}

// position answers a member that has applied the log up to an index. Its own is then lower only if the two differ.
func (c *Cluster) position(ctx context.Context, theirs uint64) (metalog.Position, error) {
	if !c.log.Leading() || c.log.Failure() != nil {
		return metalog.Position{}, member.ErrNoQuorum
	}
	var err error
	if theirs > c.log.Applied() {
		err = asUnavailable(c.log.Barrier(ctx))
	}
	return c.log.Position(), err
}

// checkQuorum recovers a log whose voters have taken new ids or were removed, since waiting would not bring them back.
func (w *Watchdog) checkQuorum(ctx context.Context) error {
	c := w.Cluster
	state, heard := c.receivedState(), c.Heard()
	replaced, absent := map[string]bool{}, false
	for _, site := range state.Sites {
		at := slices.IndexFunc(heard, func(m federation.Member) bool { return m.Site == site.Name })
		if absent = absent || at < 0; at >= 0 && heard[at].Node != site.Node {
			replaced[site.Node] = true
		}
	}
	patience := silentLogTicks
	if metalog.QuorumIsGone(c.log.Servers(), func(node string) bool { return replaced[node] || slices.Contains(state.Removed, node) }) {
		patience = deadLogTicks
	} else if absent || len(replaced) == 0 {
		w.since = time.Now()
	}
	if _, listed := state.Site(c.Self()); !listed || !w.waited(patience) {
		return nil
	}
	own := min(w.seen.applied, w.seen.received)
	for _, other := range c.CheckUp(ctx, c.heardSites()) {
		if other.Err != nil || other.HasLeader {
			w.since = time.Now()
		}
		if other.Site != c.Self() && (other.Applied > own || other.Applied == own && other.Site < c.Self()) {
			patience += turnTicks
		}
	}
	if !w.waited(patience) || c.Leader() != "" {
		return nil
	}
	return c.place.move("the log's voters have lost their logs, so this member recovers it", successor(c.place.current(), state))
}

// Checkup is one member's answer to a call for its health.
type Checkup struct {
	Site string
	member.Health
	Err error
}

// CheckUp asks sites for their health, all at once.
func (c *Cluster) CheckUp(ctx context.Context, sites []string) []Checkup {
	checkups := make([]Checkup, len(sites))
	var calls sync.WaitGroup
	for i, site := range sites {
		calls.Go(func() {
			checkups[i].Site = site
			checkups[i].Health, checkups[i].Err = c.Member(site).Health(ctx)
		})
	}
	calls.Wait()
	return checkups
}
