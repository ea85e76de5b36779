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
	Self Identity
	// Compatibility must be the same on all members. One that differs is refused, with both values.
	Compatibility string
	// Dir is where the addresses of other members are remembered.
	Dir string

	// Adopt stores the federation that this member is about to enter. If it fails, the member stays out.
	Adopt func(federation string) error
	// Introduce returns what this member tells another federation with the same secret about its own.
	Introduce func() []byte
	// Met is given such a federation's id and introduction, whichever side greeted.
	Met func(federation string, introduction []byte)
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
