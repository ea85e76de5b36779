package metalog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hashicorp/raft"
)

// MaxVoters bounds the voters, since each one slows every write.
const MaxVoters = 5

// Server is a node that the log is replicated to.
type Server struct {
	Node  string
	Voter bool
}

// Presence is how long a node has been away.
type Presence uint8

// The presences, best first.
const (
	Present Presence = iota
	Absent           // only briefly: a voter keeps its vote
	Lost
)

// Candidate is a node that has a place in the federation.
type Candidate struct {
	Node     string
	Presence Presence
}

// Action is a change to one server.
type Action uint8

// The actions.
const (
	Keep Action = iota
	Add         // without a vote
	Promote
	Demote
	Remove
)

func (a Action) String() string {
	return [...]string{"keep", "add", "promote", "demote", "remove"}[a]
}

// Change is one step towards the right set of voters.
type Change struct {
	Action Action
	Node   string
}

// NextChange returns the next step from servers towards an odd number of voters among the candidates.
// Votes are given before they are taken, so that the log is never weaker on the way.
func NextChange(servers []Server, candidates []Candidate, leader string) Change {
	votes, placed := map[string]bool{}, map[string]bool{}
	for _, server := range servers {
		votes[server.Node] = server.Voter
	}
	for _, candidate := range candidates {
		placed[candidate.Node] = true
		if _, known := votes[candidate.Node]; !known && candidate.Presence == Present {
			return Change{Add, candidate.Node}
		}
	}
	for _, server := range servers {
		if !placed[server.Node] && server.Node != leader {
			return Change{Remove, server.Node}
		}
	}
	wanted := wantedVoters(votes, candidates, leader)
	for _, node := range wanted {
		if !votes[node] {
			return Change{Promote, node}
		}
	}
	for _, server := range servers {
		if server.Voter && placed[server.Node] && !slices.Contains(wanted, server.Node) {
			return Change{Demote, server.Node}
		}
	}
	if _, known := votes[leader]; known && !placed[leader] && len(wanted) > 0 {
		return Change{Remove, leader}
	}
	return Change{}
}

func wantedVoters(votes map[string]bool, candidates []Candidate, leader string) []string {
	eligible := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Presence != Present && !votes[c.Node] })
	rank := func(c Candidate) int {
		switch {
		case c.Node == leader:
			return 0
		case !votes[c.Node]:
			return 3
		default:
			return [...]int{Present: 1, Absent: 2, Lost: 4}[c.Presence]
		}
	}
	slices.SortStableFunc(eligible, func(a, b Candidate) int { return cmp.Compare(rank(a), rank(b)) })
	count := len(eligible)
	// Three voters with one lost are no worse than one voter, and are better once it returns.
	for count > 3 && eligible[count-1].Presence == Lost {
		count--
	}
	count = min(count, MaxVoters)
	if count%2 == 0 {
		count = max(count-1, 0)
	}
	wanted := make([]string, count)
	for i := range wanted {
		wanted[i] = eligible[i].Node
	}
	return wanted
}

// QuorumIsGone reports whether so many voters will never vote again that no leader can be elected.
func QuorumIsGone(servers []Server, gone func(node string) bool) bool {
	voters, left := 0, 0
	for _, server := range servers {
		if server.Voter {
			voters++
			if !gone(server.Node) {
				left++
			}
		}
	}
	return voters > 0 && left <= voters/2
}

// Servers lists the nodes that the log is replicated to, as far as this member knows.
func (l *Log) Servers() []Server {
	var servers []Server
	for _, server := range l.raft.GetConfiguration().Configuration().Servers {
		servers = append(servers, Server{Node: string(server.ID), Voter: server.Suffrage == raft.Voter})
	}
	return servers
}

// Make commits a change of servers.
func (l *Log) Make(ctx context.Context, change Change) error {
	id, address := raft.ServerID(change.Node), raft.ServerAddress(change.Node)
	return await(ctx, func() raft.Future {
		switch change.Action {
		case Add:
			return l.raft.AddNonvoter(id, address, 0, 0)
		case Promote:
			return l.raft.AddVoter(id, address, 0, 0)
		case Demote:
			return l.raft.DemoteVoter(id, 0, 0)
		case Remove:
			return l.raft.RemoveServer(id, 0, 0)
		default:
			return l.raft.Barrier(0)
		}
	})
}

// HandOver passes the lead to a voter, and returns once another member leads: until then, this one's vote may be needed.
func (l *Log) HandOver(ctx context.Context, node string) error {
	err := await(ctx, func() raft.Future {
		return l.raft.LeadershipTransferToServer(raft.ServerID(node), raft.ServerAddress(node))
	})
	for looks := time.Tick(loneTimeout); err == nil && (l.Leader() == "" || l.Leader() == l.node); err = ctx.Err() {
		<-looks
	}
	return err
}
