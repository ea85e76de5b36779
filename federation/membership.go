package federation

import (
	"context"
	"fmt"
	"net"

	"aurum/federation/internal/gossip"
	"aurum/federation/internal/link"
)

// enter starts to gossip in a federation, which it adopts if this member has none.
func (n *Node) enter(federation string) (*gossip.Group, error) {
	n.membership.Lock()
	defer n.membership.Unlock()
	switch own := n.federationID(); {
	case n.left:
		return nil, errStopping
	case own == "":
		if err := n.adopt(federation); err != nil {
			return nil, err
		}
	case own != federation:
		return nil, errForeign
	}
	if group := n.group.Load(); group != nil {
		return group, nil
	}
	group, err := gossip.Start(gossip.Options{
		Self:       n.roster.own,
		Federation: federation,
		Sealer: &link.Sealer{
			Key: n.key, Trusts: n.gossipsWith,
			// Packets have no header to refuse, so those of an incompatible member are made unreadable.
			Salt: link.DeriveKey(n.options.Secret, fmt.Sprintf("gossip %d %s", n.endpoint.Protocol, n.options.Compatibility)),
		},
		Tick:          n.options.Tick,
		StreamTimeout: n.streamTimeout(),
		Packets:       n.packets,
		Dial: func(ctx context.Context, address string) (net.Conn, error) {
			return n.dial(ctx, n.ctx, link.Gossip, link.Party{Federation: federation, Address: address})
		},
		Changed: n.roster.setOthers,
		Tap:     n.options.Tap,
		Logger:  n.options.Logger,
	})
	if err != nil {
		return nil, fmt.Errorf("this agent cannot start to gossip: %w", err)
	}
	n.group.Store(group)
	n.roster.remember(n.roster.own()) // so that a copy of this data folder greets its original
	n.greeter.wake.raise()
	return group, nil
}

func (n *Node) adopt(federation string) error {
	if federation == "" || len(federation) > gossip.MaxIDBytes {
		return fmt.Errorf("its federation id is not 1 to %d bytes long", gossip.MaxIDBytes)
	}
	if n.options.Adopt != nil {
		if err := n.options.Adopt(federation); err != nil {
			return fmt.Errorf("this agent cannot enter its federation: %w", err)
		}
	}
	n.federation.Store(&federation)
	n.roster.update(func(*rosterState) {})
	return nil
}

// leave ends gossip for good.
func (n *Node) leave() {
	n.membership.Lock()
	defer n.membership.Unlock()
	n.left = true
	if group := n.group.Swap(nil); group != nil {
		group.Close()
		n.roster.setOthers(nil)
	}
}

// yield gives way to a rival.
func (n *Node) yield(rival gossip.Instance) {
	reason := fmt.Errorf("site %q is already running at %s: stop that agent, or give this one another site name", rival.Site, rival.Address)
	if rival.Node == n.options.Self.Node {
		reason = fmt.Errorf("site %q is already running at %s with the same node id, so this data_dir is a copy of its own: "+
			"stop that agent, or give this one its own site name and an empty data_dir", rival.Site, rival.Address)
	}
	if !n.refusal.CompareAndSwap(nil, &reason) {
		return
	}
	n.leave()
	if n.options.Refused != nil {
		n.options.Refused(reason)
	}
}

// liveRival finds an instance that has a claimant's site or node, and still answers. Gossip alone cannot tell a copy
// from a restart, as it believes in a crashed instance for some ticks. Nobody gives way to one that is trusted less.
func (n *Node) liveRival(claimant gossip.Instance, onlyOlder bool) (gossip.Instance, bool) {
	ctx, cancel := context.WithTimeout(n.ctx, n.pingTimeout())
	defer cancel()
	counts := func(i gossip.Instance) bool {
		if !i.Rivals(claimant) {
			return false
		}
		theirs, claimants := n.trust(n.partyOf(i)), n.trust(n.partyOf(claimant))
		return theirs > claimants || theirs == claimants && (!onlyOlder || i.OlderThan(claimant))
	}
	current := n.roster.current.Load()
	if counts(current.self) {
		return current.self, true
	}
	answers, asked := make(chan *gossip.Instance, len(current.others)), 0
	for _, other := range current.others {
		if !counts(other) {
			continue
		}
		asked++
		go func() {
			if _, err := n.dial(ctx, ctx, link.Ping, n.partyOf(other)); err != nil { // the end of ctx closes the stream
				answers <- nil
				return
			}
			answers <- &other
		}()
	}
	for range asked {
		if rival := <-answers; rival != nil {
			return *rival, true
		}
	}
	return gossip.Instance{}, false
}
