package federation

import (
	"bytes"
	"cmp"
	"context"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"aurum/federation/internal/gossip"
	"aurum/federation/internal/link"
	"aurum/federation/peer"
)

// roster turns the instances that gossip believes alive into members.
type roster struct {
	node           *Node
	mu             sync.Mutex // held to replace current
	current        atomic.Pointer[rosterState]
	hadCompany     atomic.Bool
	changed, moved signal
}

// rosterState is the roster at one moment. It never changes.
type rosterState struct {
	self     gossip.Instance
	others   []gossip.Instance // with those that another instance has replaced, or that are not trusted
	members  []Member
	contacts map[string]*contact // the other members, by node id
	// trusted says, for the key of each of the others, whether any instance with it is trusted.
	trusted map[link.PublicKey]bool
}

// contact is the way to one instance. Its streams are closed as soon as it stops being a member.
type contact struct {
	node   *Node
	party  link.Party
	calls  *peer.Client
	ctx    context.Context
	cancel context.CancelFunc
}

func newRoster(n *Node, self gossip.Instance) *roster {
	v := &roster{node: n, changed: newSignal(), moved: newSignal()}
	v.current.Store(&rosterState{})
	v.update(func(next *rosterState) { next.self = self })
	<-v.changed // the first state is no change
	return v
}

func (v *roster) own() gossip.Instance { return v.current.Load().self }

func (v *roster) setOthers(others []gossip.Instance) {
	v.update(func(next *rosterState) { next.others = others })
	if slices.ContainsFunc(others, v.own().Rivals) {
		v.node.greeter.rivalSeen.raise()
	}
}

func (v *roster) announce(announcement []byte) (changed bool) {
	v.update(func(next *rosterState) {
		changed = !bytes.Equal(next.self.Announcement, announcement)
		next.self.Announcement = bytes.Clone(announcement)
	})
	return changed
}

func (v *roster) update(change func(next *rosterState)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	last := v.current.Load()
	next := &rosterState{self: last.self, others: last.others, contacts: map[string]*contact{}, trusted: map[link.PublicKey]bool{}}
	change(next)
	replaced, trust := false, map[string]Trust{}
	for _, other := range next.others {
		trust[other.Name] = v.node.options.Trust(identityOf(v.node.partyOf(other)), true)
		next.trusted[other.Key] = next.trusted[other.Key] || trust[other.Name] >= Invited
	}
	for _, instance := range incumbents(next.self, next.others, trust) {
		next.members = append(next.members, Member{identityOf(v.node.partyOf(instance)), instance.Address, instance.Announcement})
		if instance.Name == next.self.Name {
			continue
		}
		known := last.contacts[instance.Node]
		if known == nil || known.party.Instance != instance.Name {
			known, replaced = newContact(v.node, instance), true
			v.hadCompany.Store(true)
			v.remember(instance)
		}
		next.contacts[instance.Node] = known
	}
	v.current.Store(next)
	for node, known := range last.contacts {
		if next.contacts[node] != known {
			known.cancel()
		}
	}
	if replaced || !slices.EqualFunc(last.members, next.members, sameMember) {
		v.changed.raise()
	}
}

func (v *roster) remember(instance gossip.Instance) {
	v.node.addresses.Note(instance.Site, instance.Address)
	v.moved.raise()
}

// incumbents returns self and, of every other site and node, the newest of its most trusted instances, sorted by site.
func incumbents(self gossip.Instance, others []gossip.Instance, trust map[string]Trust) []gossip.Instance {
	chosen := []gossip.Instance{self}
	for _, candidate := range others {
		own := trust[candidate.Name]
		replaces := func(other gossip.Instance) bool {
			return candidate.Rivals(other) && (trust[other.Name] > own || trust[other.Name] == own && candidate.OlderThan(other))
		}
		if own >= Invited && !candidate.Rivals(self) && !slices.ContainsFunc(others, replaces) {
			chosen = append(chosen, candidate)
		}
	}
	slices.SortFunc(chosen, func(a, b gossip.Instance) int { return cmp.Compare(a.Site, b.Site) })
	return chosen
}

func sameMember(a, b Member) bool {
	return a.Identity == b.Identity && a.Address == b.Address && bytes.Equal(a.Announcement, b.Announcement)
}

func (r *rosterState) hasInstance(name string) bool {
	return name == r.self.Name || slices.ContainsFunc(r.others, func(other gossip.Instance) bool { return other.Name == name })
}

func newContact(n *Node, instance gossip.Instance) *contact {
	c := &contact{node: n, party: n.partyOf(instance)}
	c.ctx, c.cancel = context.WithCancel(n.ctx)
	c.calls = peer.NewClient(func(ctx context.Context) (net.Conn, error) { return c.dial(ctx, link.Call) })
	return c
}

func (c *contact) dial(ctx context.Context, kind link.Kind) (net.Conn, error) {
	if c.ctx.Err() == nil {
		if conn, err := c.node.dial(ctx, c.ctx, kind, c.party); err == nil || c.ctx.Err() == nil {
			return conn, err
		}
	}
	return nil, errNotAlive
}
