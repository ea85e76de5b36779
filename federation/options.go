// Package federation connects the members of one federation, all on one port. What it carries is opaque to it.
package federation

import (
	"context"
	"log/slog"
	"net"
	"time"
)

// Identity says who a member is.
type Identity struct {
	// Federation is random, and made by the founder. It tells apart federations that share a secret.
	Federation string
	Site       string
	// Node is random for each data folder, and is the member's raft id and raft address.
	Node string
	// Key is the fingerprint of the site's own key. Of another member, it is proved on every connection.
	Key string
}

// Member is a running agent, as gossip knows it.
type Member struct {
	Identity
	Address string
	// Announcement is what the member last passed to Announce.
	Announcement []byte
}

// Network is the sockets that a member uses. Tests replace it.
type Network interface {
	Listen(address string) (net.Listener, net.PacketConn, error)
	Dial(ctx context.Context, address string) (net.Conn, error)
}

// Options configures a member's side of the federation. No callback may block for long, or call Close.
type Options struct {
	Secret            string
	Listen, Advertise string
	Join              []string
	// Self.Federation is empty until this member has met one. Then Adopt is called.
	// Self.Key is filled in from KeySeed.
	Self Identity
	// KeySeed is the random text from which this site's key derives. Nobody else may know it.
	KeySeed string
	// Compatibility must be the same on all members. One that differs is refused, with both values.
	Compatibility string
	// Dir is where the addresses of other members are remembered.
	Dir string

	// Adopt stores the federation that this member is about to enter. If it fails, the member stays out.
	Adopt func(federation string) error
	// Trust judges the holder of a key, who claims a site and a node; or the key alone, if the site is empty.
	// Vouched says that a trusted member's gossip names just this claim. After a change of mind, call Reconsider.
	Trust func(who Identity, vouched bool) Trust
	// Introduce returns what this member tells a member of another federation with the same secret about its own.
	Introduce func(to Identity) []byte
	// Met is given such a member and its introduction, whichever side greeted.
	Met func(who Identity, introduction []byte)
	// Applied says that an agent holds the secret, and waits to be trusted. It is called with each greeting.
	Applied func(applicant Member)
	// Refused says that this agent must stop: an older one still answers under its site name or node id.
	Refused func(reason error)
	// Changed says that Members would now answer differently.
	Changed func()

	// Tick scales every interval and timeout of gossip. Zero means one second.
	Tick    time.Duration
	Network Network // nil: real sockets
	// Tap sees everything that is sent to another member, before it is encrypted. It must not keep the bytes.
	Tap    func(sent []byte)
	Logger *slog.Logger
}
