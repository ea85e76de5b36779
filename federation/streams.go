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
	return link.Party{Federation: n.federationID(), Site: i.Site, Node: i.Node, Instance: i.Name, Started: i.Started, Address: i.Address}
}

func instanceOf(p link.Party) gossip.Instance {
	return gossip.Instance{Name: p.Instance, Address: p.Address, Site: p.Site, Node: p.Node, Started: p.Started}
}

// dial opens a stream within ctx, which stays open at most for lifetime.
func (n *Node) dial(ctx, lifetime context.Context, kind link.Kind, to link.Party) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, n.streamTimeout())
	defer cancel()
	header := link.Header{Kind: kind, Compatibility: n.options.Compatibility, From: n.partyOf(n.roster.own()), To: to}
	return n.endpoint.Dial(ctx, lifetime, to.Address, header)
}

// route decides on an incoming stream. Its errors are read at the other end, where "it" is this member.
func (n *Node) route(header link.Header) (func(net.Conn), error) {
	self, group := n.roster.own(), n.group.Load()
	switch {
	case n.refusal.Load() != nil:
		return nil, errStopping
	case header.Compatibility != n.options.Compatibility:
		return nil, fmt.Errorf("it works with %q and this agent with %q, which must be the same on all sites", n.options.Compatibility, header.Compatibility)
	case header.Kind == link.Hello:
		return func(conn net.Conn) { n.answerHello(conn, header.From) }, nil
	case group == nil:
		return nil, errNotEntered
	case header.From.Federation != n.federationID():
		// The sender takes this member for the one that had its address, so it would not greet for a while.
		n.greeter.greetBack(header.From.Address, true)
		return nil, errForeign
	case header.Kind == link.Gossip:
		return group.Accept, nil
	case header.To.Node != self.Node || header.To.Instance != self.Name:
		return nil, errors.New("another agent has its address now")
	case header.Kind == link.Ping:
		return func(conn net.Conn) { _ = conn.Close() }, nil
	case header.Kind == link.Raft:
		return n.raft.route()
	case header.Kind == link.Call:
		return func(conn net.Conn) { n.serveCalls(conn, header.From) }, nil
	}
	return nil, fmt.Errorf("it knows no stream of kind %d", header.Kind)
}
