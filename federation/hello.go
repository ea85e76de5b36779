package federation

import (
	"context"
	"errors"
	"net"
	"time"

	"aurum/federation/internal/gossip"
	"aurum/federation/internal/link"
)

// joinAttempts allows for a healed partition, where the first exchange only tells each side that it is thought dead.
const joinAttempts = 3

// A greeting is a hello, its answer, and the greeter's answer to that, since each side judges the other.
type hello struct {
	// Entered says that the greeter gossips already. Then only an older rival keeps it out.
	Entered bool
}

type answer struct {
	Verdict      verdict
	From         link.Party
	Rival        link.Party // if taken
	Introduction []byte     // if foreign
}

type verdict uint8

const (
	notYet verdict = iota + 1
	welcome
	taken
	foreign
	yourself
	wait
	removed
)

var errOwnAddress = errors.New("that is this agent's own address")

func (n *Node) answerHello(conn net.Conn, from link.Party) {
	defer conn.Close()
	var greeting hello
	if conn.SetDeadline(time.Now().Add(n.streamTimeout())) != nil || link.Receive(conn, &greeting) != nil {
		return
	}
	reply := n.judge(from, greeting)
	var last answer
	if link.Send(conn, reply) != nil || link.Receive(conn, &last) != nil {
		return
	}
	if reply.Verdict == foreign {
		n.options.Met(identityOf(from), last.Introduction)
	}
	n.heed(from.Key, last.Verdict)
}

func (n *Node) judge(from link.Party, greeting hello) answer {
	entered := n.group.Load() != nil // read first: whoever has entered has its federation id
	self, trust, knownKey := n.partyOf(n.roster.own()), n.trust(from), n.trustsKey(from.Key)
	reply := answer{From: self}
	if trust < Invited && !knownKey {
		reply.From = nameless(self)
	}
	switch {
	case from.Instance == self.Instance:
		reply.Verdict = yourself
	case trust == Removed:
		reply.Verdict = removed
	case self.Federation != "" && from.Federation != "" && self.Federation != from.Federation:
		reply.Verdict, reply.Introduction = foreign, n.options.Introduce(identityOf(from))
	case !entered || from.Site == "":
		if reply.Verdict = notYet; trust >= Invited {
			n.greeter.greetBack(from.Address, greeting.Entered)
		}
	case trust == Stranger && !knownKey:
		reply.Verdict = n.turnAway(from, trust)
	default:
		if rival, found := n.liveRival(instanceOf(from), greeting.Entered); found {
			reply.Verdict, reply.Rival = taken, n.partyOf(rival)
		} else if reply.Verdict = welcome; trust == Stranger {
			reply.Verdict, reply.From = n.turnAway(from, trust), nameless(self)
		}
	}
	return reply
}

// turnAway gives the verdict on an agent of this federation, or of none, that is not trusted.
func (n *Node) turnAway(who link.Party, trust Trust) verdict {
	if trust == Removed {
		return removed
	}
	if who.Site != "" && len(who.Site) <= gossip.MaxSiteBytes && max(len(who.Node), len(who.Address)) <= gossip.MaxIDBytes {
		n.options.Applied(Member{Identity: identityOf(who), Address: who.Address})
	}
	return wait
}

// greet says hello at an address and acts on the answer. It returns the instance that answered.
func (n *Node) greet(address string) (instance string, err error) {
	reply, err := n.sayHello(address)
	if err != nil {
		return "", err
	}
	n.heed(reply.From.Key, reply.Verdict)
	switch trust := n.trust(reply.From); {
	case reply.Verdict == foreign:
		err = errForeign
		n.options.Met(identityOf(reply.From), reply.Introduction)
	case reply.Verdict == yourself:
		err = errOwnAddress
	case reply.Verdict == wait:
		err = errUnknownKey
	case reply.Verdict == removed:
		err = errRemoved
	case trust < Invited:
		return "", errUntrusted
	case reply.Verdict == welcome:
		err = n.join(reply.From)
	case reply.Verdict == taken:
		if own := n.federationID(); own != "" && own != reply.From.Federation {
			return "", errForeign // adopted from another greeting meanwhile
		}
		if trust < n.trust(n.partyOf(n.roster.own())) {
			return "", errUntrusted // the secret alone stops no member
		}
		n.yield(instanceOf(reply.Rival))
	default:
		err = errNotEntered
	}
	return reply.From.Instance, err
}

func (n *Node) sayHello(address string) (reply answer, err error) {
	ctx, cancel := context.WithTimeout(n.ctx, n.streamTimeout())
	defer cancel()
	conn, key, err := n.open(ctx, ctx, link.Hello, link.Party{Address: address})
	if err == nil {
		defer conn.Close()
		err = link.Send(conn, hello{Entered: n.group.Load() != nil})
	}
	if err == nil {
		err = link.Receive(conn, &reply)
	}
	if reply.From.Key = key; err == nil {
		err = link.Send(conn, n.judgeAnswer(reply))
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return reply, err
}

// judgeAnswer lets an agent that knows no address to greet learn where it stands.
func (n *Node) judgeAnswer(reply answer) (last answer) {
	switch trust := n.trust(reply.From); {
	case reply.Verdict == foreign:
		last.Introduction = n.options.Introduce(identityOf(reply.From))
	case reply.Verdict == yourself || reply.From.Site == "":
	case trust < Invited:
		last.Verdict = n.turnAway(reply.From, trust)
	case reply.Verdict == welcome:
		last.Verdict = welcome
	}
	return last
}

func (n *Node) join(host link.Party) error {
	group, err := n.enter(host.Federation)
	if err != nil {
		return err
	}
	for range joinAttempts {
		if err := group.Join(host.Address); err != nil {
			return errors.New("it answers, but not at " + host.Address + ", which it advertises: set its federation.advertise")
		}
		if n.roster.current.Load().hasInstance(host.Instance) {
			break
		}
	}
	return nil
}
