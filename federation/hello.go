package federation

import (
	"context"
	"errors"
	"net"
	"time"

	"aurum/federation/internal/link"
)

// joinAttempts allows for a healed partition, where the first exchange only tells each side that it is thought dead.
const joinAttempts = 3

// A greeting is a hello and its answer. Between two federations, the greeter then introduces its own.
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
)

var errOwnAddress = errors.New("that is this agent's own address")

func (n *Node) answerHello(conn net.Conn, from link.Party) {
	defer conn.Close()
	var greeting hello
	if conn.SetDeadline(time.Now().Add(n.streamTimeout())) != nil || link.Receive(conn, &greeting) != nil {
		return
	}
	reply := n.judge(from, greeting)
	if link.Send(conn, reply) != nil || reply.Verdict != foreign {
		return
	}
	var introduction []byte
	if link.Receive(conn, &introduction) == nil {
		n.options.Met(from.Federation, introduction)
	}
}

func (n *Node) judge(from link.Party, greeting hello) answer {
	entered := n.group.Load() != nil // read first: whoever has entered has its federation id
	reply := answer{From: n.partyOf(n.roster.own())}
	switch own := reply.From.Federation; {
	case from.Instance == reply.From.Instance:
		reply.Verdict = yourself
	case own != "" && from.Federation != "" && own != from.Federation:
		reply.Verdict, reply.Introduction = foreign, n.options.Introduce()
	case !entered:
		reply.Verdict = notYet
		n.greeter.greetBack(from.Address, greeting.Entered)
	default:
		reply.Verdict = welcome
		if rival, found := n.liveRival(instanceOf(from), greeting.Entered); found {
			reply.Verdict, reply.Rival = taken, n.partyOf(rival)
		}
	}
	return reply
}

// greet says hello at an address and acts on the answer. It returns the instance that answered.
func (n *Node) greet(address string) (instance string, err error) {
	reply, err := n.sayHello(address)
	if err != nil {
		return "", err
	}
	switch reply.Verdict {
	case welcome:
		err = n.join(reply.From)
	case taken:
		if own := n.federationID(); own != "" && own != reply.From.Federation {
			return "", errForeign // adopted from another greeting meanwhile
		}
		n.yield(instanceOf(reply.Rival))
	case foreign:
		err = errForeign
		n.options.Met(reply.From.Federation, reply.Introduction)
	case yourself:
		err = errOwnAddress
	default:
		err = errNotEntered
	}
	return reply.From.Instance, err
}

func (n *Node) sayHello(address string) (reply answer, err error) {
	ctx, cancel := context.WithTimeout(n.ctx, n.streamTimeout())
	defer cancel()
	conn, err := n.dial(ctx, ctx, link.Hello, link.Party{Address: address})
	if err == nil {
		defer conn.Close()
		err = link.Send(conn, hello{Entered: n.group.Load() != nil})
	}
	if err == nil {
		err = link.Receive(conn, &reply)
	}
	if err == nil && reply.Verdict == foreign {
		err = link.Send(conn, n.options.Introduce())
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return reply, err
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
