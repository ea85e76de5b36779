package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation"
	"aurum/federation/metalog"
)

const (
	// lostTicks is how long a voter may be away before a live member takes its vote.
	lostTicks = 30
	// foundingTicks is how long a founder listens once a new member has joined it.
	foundingTicks = 4
)

// Membership admits the agents that may enter, and keeps the right number of voters. It acts only on the leader.
type Membership struct {
	Cluster  *Cluster
	lastSeen map[string]time.Time // by node
}

// Reconcile makes the next change that is due.
func (m *Membership) Reconcile(ctx context.Context) error {
	c, seen := m.Cluster, map[string]time.Time{}
	for _, site := range c.State().Sites {
		if seen[site.Node] = m.lastSeen[site.Node]; seen[site.Node].IsZero() || slices.Contains(c.liveMembers().sites, site.Name) {
			seen[site.Node] = time.Now()
		}
	}
	m.lastSeen = seen
	if !c.log.Leading() || len(c.State().Sites) > 0 && len(c.Newcomers()) == 0 && c.nextChange(m.lost).Action == metalog.Keep {
		return nil
	}
	if len(c.State().Sites) == 0 && m.listening() {
		return member.ErrUnavailable
	}
	// A new leader may not have applied all that is committed, and must not act on an old state.
	if err := c.log.Barrier(ctx); err != nil {
		return asUnavailable(err)
	}
	if len(c.State().Sites) == 0 {
		if err := c.Propose(ctx, record.Record{Recovered: c.firstState()}); err != nil {
			return err
		}
	}
	for _, newcomer := range c.Newcomers() {
		if err := c.Propose(ctx, record.Record{Admit: &record.Admit{Site: newcomer.Site, Node: newcomer.Node, Key: newcomer.Key}}); err != nil {
			return err
		}
		if newcomer.Node != c.id {
			c.options.Logger.Info("admitted a member", "site", newcomer.Site, "key", newcomer.Key)
		}
	}
	return m.change(ctx, c.nextChange(m.lost))
}

// listening holds a founder back until a federation that it belongs to has had time to greet it: it may have been wiped.
func (m *Membership) listening() bool {
	c := m.Cluster
	if c.node == nil || c.place.current().Recovered != nil {
		return false
	}
	if len(c.Heard()) > 1 {
		return time.Since(c.opened) < foundingTicks*c.options.Tick
	}
	return time.Since(c.opened) < c.node.GreetingTime()
}

// firstState is what a founder's empty log starts from.
func (c *Cluster) firstState() *record.State {
	state := cmp.Or(c.place.current().Recovered, &record.State{})
	if len(state.Sites) == 0 && c.node != nil {
		state = &record.State{Sites: c.formerSites()}
	}
	first, _ := state.Apply(record.Record{Admit: &record.Admit{Site: c.Self(), Node: c.id, Key: c.key}})
	first, _ = first.Apply(record.Record{Policy: &record.Policy{Site: c.Self(), AsksApproval: c.asksApproval()}})
	return first
}

func (m *Membership) lost(node string) bool {
	seen, known := m.lastSeen[node]
	return known && time.Since(seen) > lostTicks*m.Cluster.options.Tick
}

// Newcomers lists the agents that may enter, and that the log does not have as they are.
func (c *Cluster) Newcomers() []federation.Member {
	state := c.State()
	return slices.DeleteFunc(slices.Clone(c.Heard()), func(heard federation.Member) bool {
		site, _ := state.Site(heard.Site)
		mayEnter := c.isMember(heard.Identity) || c.invites(state, heard.Site)
		return site.Node == heard.Node && site.Key == heard.Key || !mayEnter || slices.Contains(state.Removed, heard.Node)
	})
}

// VotersSettled reports whether every live member has the vote that it should have.
func (c *Cluster) VotersSettled() bool {
	return c.nextChange(func(string) bool { return false }).Action == metalog.Keep
}

func (c *Cluster) nextChange(lost func(node string) bool) metalog.Change {
	var candidates []metalog.Candidate
	alive := c.liveMembers().sites
	for _, site := range c.State().Sites {
		candidate := metalog.Candidate{Node: site.Node, Presence: metalog.Absent}
		if slices.Contains(alive, site.Name) {
			candidate.Presence = metalog.Present
		} else if lost(site.Node) {
			candidate.Presence = metalog.Lost
		}
		candidates = append(candidates, candidate)
	}
	return metalog.NextChange(c.log.Servers(), candidates, c.log.Leader())
}

func (m *Membership) change(ctx context.Context, change metalog.Change) error {
	if change.Action == metalog.Keep {
		return nil
	}
	c, state, name := m.Cluster, m.Cluster.State(), "a former member"
	if i := slices.IndexFunc(state.Sites, func(site record.Site) bool { return site.Node == change.Node }); i >= 0 {
		name = state.Sites[i].Name
	}
	if change.Action == metalog.Promote {
		// A voter that lags, or has just died, would stall every write.
		applied := c.log.Applied()
		health, err := c.Member(name).Health(ctx)
		// A member that refuses this leader as removed has applied that very record.
		if !errors.Is(err, ErrRemoved) && (err != nil || health.Applied < applied) {
			return fmt.Errorf("%s is %w as a voter until it has caught up", name, member.ErrUnavailable)
		}
	}
	if err := c.log.Make(ctx, change); err != nil {
		return asUnavailable(err)
	}
	c.options.Logger.Info("changed the log's members", "action", change.Action.String(), "site", name)
	c.changed()
	return nil
}
