package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/internal/record"
	"aurum/federation"
	"aurum/federation/peer"
)

// place holds the agent's identity, and decides when it moves to another log.
type place struct {
	cluster  *Cluster
	mu       sync.Mutex
	identity identity
	moved    bool
}

func (p *place) current() identity {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.identity
}

func (p *place) update(change func(*identity)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	next := p.identity
	change(&next)
	err := next.save()
	if err == nil {
		p.identity = next
	}
	return err
}

func (p *place) adopt(id string) error {
	err := p.update(func(own *identity) { own.Federation = id })
	if err == nil {
		p.cluster.options.Logger.Info("entering a federation", "federation", id)
	}
	return err
}

// move stores the next identity, and has the cluster opened again with it. What people wrote goes along.
func (p *place) move(reason string, next identity) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	options := p.cluster.options
	if p.moved {
		return nil
	}
	if _, err := p.identity.follow(next); err != nil {
		options.Logger.Error("cannot move to another log", "cause", err)
		return err
	}
	p.moved = true
	options.Logger.Warn(reason, "federation", next.Federation)
	options.Moved()
	return nil
}

// Moved reports whether the agent is leaving this log for another.
func (c *Cluster) Moved() bool {
	c.place.mu.Lock()
	defer c.place.mu.Unlock()
	return c.place.moved
}

// unfollowed reports whether this agent founded a log that no other member ever entered.
func (p *place) unfollowed() bool {
	c, own := p.cluster, p.current()
	state := c.State()
	followed := slices.ContainsFunc(state.Sites, func(site record.Site) bool { return site.Node != "" && site.Node != c.id })
	return own.Founder && own.Recovered == nil && !followed && len(state.Removed) == 0 && len(c.log.Servers()) <= 1 && len(c.Heard()) <= 1
}

// introduction is what members of two federations with the same secret tell each other.
type introduction struct{ Sites, Removed []string }

// introduce tells someone who may not enter only what concerns it.
func (p *place) introduce(to federation.Identity) []byte {
	c, state := p.cluster, p.cluster.State()
	told := introduction{state.Names(), state.Removed}
	if c.trust(federation.Identity{Key: to.Key}, false) < federation.Invited {
		told.Sites = slices.DeleteFunc(told.Sites, func(site string) bool { return site != to.Site })
		told.Removed = slices.DeleteFunc(slices.Clone(told.Removed), func(node string) bool { return node != to.Node })
	}
	encoded, _ := msgpack.Marshal(told) // strings always encode
	return encoded
}

// met decides whether to leave for another federation. A member does if its own was recovered without it, or if its own
// was founded by a site that had been wiped. Any other two federations stay apart.
func (p *place) met(who federation.Identity, encoded []byte) {
	c, state := p.cluster, p.cluster.State()
	var other introduction
	if peer.Decode(encoded, &other) != nil || slices.Contains(other.Removed, c.id) || c.Removed() {
		return
	}
	theirs, ours := parseFederationID(who.Federation), parseFederationID(p.current().Federation)
	unlisted := func(site string) bool { return !slices.Contains(other.Sites, site) }
	contained := len(other.Sites) > len(state.Sites) && !slices.ContainsFunc(state.Names(), unlisted)
	foundedAgain := !unlisted(c.Self()) && (p.unfollowed() || contained && theirs.founded() < ours.founded())
	next, roll := identity{Node: randomID(), Federation: who.Federation}, c.roll()
	switch {
	case theirs.supersedes(ours) && (len(roll.Sites) == 0 || c.trust(who, false) == federation.Admitted):
		next.FormerRoll = rollOf(roll)
	case foundedAgain && c.invites(roll, ""): // only the secret backs the claim, so only where that admits
	default:
		return
	}
	_ = p.move("this site has a place in another federation, and moves to it", next) // the next greeting tries again
}

// Recover starts a new log from all that this member has received, with this member as its only voter.
func (c *Cluster) Recover() error {
	if c.Removed() {
		return ErrRemoved
	}
	if leader := c.Leader(); leader != "" {
		return fmt.Errorf("there is nothing to recover from: %s leads the log", leader)
	}
	own, state := c.place.current(), c.receivedState()
	if own.Founder && own.Recovered != nil && len(c.State().Sites) == 0 {
		return nil // a recovery is under way, and another would start from its empty log
	}
	if _, listed := state.Site(c.Self()); !listed {
		return errors.New("this agent holds no copy of the federation's log: run recover on another member. " +
			"If none has one, stop them all, delete the folder log in each data_dir, and start one with bootstrap")
	}
	return c.place.move("recovering the federation", successor(own, state))
}

// receivedState is the state after every record in this member's log. Without a leader none of them is applied, even if
// the stored state was lost.
func (c *Cluster) receivedState() *record.State {
	applied := c.log.Applied()
	state := c.State()
	for _, encoded := range c.log.After(applied) {
		if r, err := record.Decode(encoded); err == nil {
			state, _ = state.Apply(r)
		}
	}
	return state
}

// successor is the founder of the log that goes on from a state. The entries follow by the way of all others, so that
// the share policy sees them.
func successor(own identity, state *record.State) identity {
	from := *state
	from.Building, from.Knowledge.Entries = nil, nil
	return identity{Node: cmp.Or(own.Node, randomID()), Federation: parseFederationID(own.Federation).successor(), Founder: true, Recovered: &from}
}
