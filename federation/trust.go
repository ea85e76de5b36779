package federation

import (
	"errors"
	"fmt"
	"slices"

	"aurum/federation/internal/gossip"
	"aurum/federation/internal/link"
)

// Trust is how far a member goes with someone who holds the secret.
type Trust int8

// The degrees of trust, from the least.
const (
	// Removed and Stranger are told that they are, and nothing else.
	Removed Trust = iota - 1
	Stranger
	// Invited may gossip and open streams, as a site must on its way into the log.
	Invited
	// Admitted holds the key that the log has for its site.
	Admitted
)

var (
	errRemoved    = errors.New("it says that this site was removed")
	errUnknownKey = errors.New("it does not know this site's key")
	errUntrusted  = errors.New("this agent does not know its key")
	errOtherKey   = errors.New("another agent has its address now")
)

// WaitingError says that the federation knows of this agent, and has not approved its key.
type WaitingError struct{ Site, Key string }

func (e WaitingError) Error() string {
	return fmt.Sprintf("this site waits for approval: an admin at any member runs `aurumctl members approve %s --key %s`", e.Site, e.Key)
}

// Fingerprint names the key that derives from a seed.
func Fingerprint(keySeed string) string { return link.NewSiteKey(keySeed).Public().Fingerprint() }

func identityOf(p link.Party) Identity {
	return Identity{p.Federation, p.Site, p.Node, p.Key.Fingerprint()}
}

func (n *Node) trust(p link.Party) Trust {
	vouched := slices.ContainsFunc(n.roster.current.Load().others, func(i gossip.Instance) bool {
		return i.Site == p.Site && i.Node == p.Node && i.Key == p.Key
	})
	return n.options.Trust(identityOf(p), vouched)
}

// trustsKey is for a stream whose header has not been sent.
func (n *Node) trustsKey(key link.PublicKey) bool {
	if _, gossips := n.roster.current.Load().trusted[key]; gossips {
		return n.gossipsWith(key)
	}
	return n.options.Trust(Identity{Key: key.Fingerprint()}, false) >= Invited
}

// gossipsWith is for packets. They claim no site, so an invitation counts only once a stream has shown for which.
func (n *Node) gossipsWith(key link.PublicKey) bool {
	return n.roster.current.Load().trusted[key] || n.options.Trust(Identity{Key: key.Fingerprint()}, false) == Admitted
}

// Reconsider asks Options.Trust about all members again, and cuts off those that have lost it. It never blocks.
func (n *Node) Reconsider() { n.doubted.raise() }

func (n *Node) reconsider() {
	n.roster.update(func(*rosterState) {})
	n.server.Sever(func(header link.Header) bool { return header.Kind != link.Hello && n.trust(header.From) < Invited })
}

// Removed reports whether a member has said that this one was removed.
func (n *Node) Removed() bool { return n.toldRemoved.Load() }

// heed takes in what the holder of a key thinks of this member.
func (n *Node) heed(from link.PublicKey, said verdict) {
	if !n.trustsKey(from) {
		return
	}
	changed := false
	switch said {
	case removed:
		changed = !n.toldRemoved.Swap(true)
	case wait, welcome:
		changed = n.toldToWait.Swap(said == wait) != (said == wait)
	default:
	}
	if changed {
		n.roster.changed.raise()
	}
}
