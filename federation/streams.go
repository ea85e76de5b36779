package federation

import (
	"context"
	"errors"
	"fmt"
	"net"

	"aurum/federation/internal/gossip"
	"aurum/federation/internal/link"
)

var (
	errNotAlive   = errors.New("it is not among the live members")
	errNotEntered = errors.New("it has not entered a federation yet")
	errStopping   = errors.New("it is stopping")
	errForeign    = errors.New("it belongs to another federation with the same secret")
)

func (n *Node) partyOf(i gossip.Instance) link.Party {
	return link.Party{Federation: n.federationID(), Site: i.Site, Node: i.Node, Instance: i.Name, Started: i.Started, Address: i.Address, Key: i.Key}
}

func instanceOf(p link.Party) gossip.Instance {
	return gossip.Instance{Name: p.Instance, Address: p.Address, Site: p.Site, Node: p.Node, Key: p.Key, Started: p.Started}
}

// nameless is a party as a stranger may see it.
func nameless(p link.Party) link.Party {
	p.Site, p.Node = "", ""
	return p
}

// dial opens a stream within ctx, which stays open at most for lifetime. If the party has no key, any that is trusted will do.
func (n *Node) dial(ctx, lifetime context.Context, kind link.Kind, to link.Party) (net.Conn, error) {
	conn, _, err := n.open(ctx, lifetime, kind, to)
	return conn, err
}

// open is dial, and also returns the key that the other end has proved.
func (n *Node) open(ctx, lifetime context.Context, kind link.Kind, to link.Party) (conn net.Conn, proved link.PublicKey, err error) {
	ctx, cancel := context.WithTimeout(ctx, n.streamTimeout())
	defer cancel()
	conn, err = n.endpoint.Dial(ctx, lifetime, to.Address, func(key link.PublicKey) (link.Header, error) {
		proved = key
		header := link.Header{Kind: kind, Compatibility: n.options.Compatibility, From: n.partyOf(n.roster.own()), To: to}
		switch {
		case to.Key == key:
		case to.Key != link.PublicKey{}:
			return header, errOtherKey
		case n.trustsKey(key):
		case kind == link.Hello:
			header.From = nameless(header.From)
		default:
			return header, errUntrusted
		}
		return header, nil
	})
	if errors.Is(err, link.RefusalError(errRemoved.Error())) {
		n.heed(proved, removed)
	}
	return conn, proved, err
}

// route decides on an incoming stream. Its errors are read at the other end, where "it" is this member.
func (n *Node) route(header link.Header) (func(net.Conn), error) {
	self, group, trust := n.roster.own(), n.group.Load(), n.trust(header.From)
	switch {
	case n.refusal.Load() != nil:
		return nil, errStopping
	case header.Compatibility != n.options.Compatibility:
		return nil, fmt.Errorf("it works with %q and this agent with %q, which must be the same on all sites", n.options.Compatibility, header.Compatibility)
	case header.Kind == link.Hello:
		return func(conn net.Conn) { n.answerHello(conn, header.From) }, nil
	case trust == Removed:
		return nil, errRemoved
	case group == nil:
		return nil, errNotEntered
	case header.From.Federation != n.federationID():
		// The sender takes this member for the one that had its address, so it would not greet for a while.
		n.greeter.greetBack(header.From.Address, true)
		return nil, errForeign
	case trust == Stranger || header.From.Site == "":
		return nil, errUnknownKey
	case header.Kind == link.Gossip:
		return group.Accept, nil
	case header.To.Node != self.Node || header.To.Instance != self.Name:
		return nil, errOtherKey
	case header.Kind == link.Ping:
		return func(conn net.Conn) { _ = conn.Close() }, nil
	case header.Kind == link.Raft:
		return n.raft.route()
	case header.Kind == link.Call:
		return func(conn net.Conn) { n.serveCalls(conn, header.From) }, nil
	}
	return nil, fmt.Errorf("it knows no stream of kind %d", header.Kind)
}
