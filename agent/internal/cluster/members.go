package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation"
	"aurum/federation/metalog"
)

const (
	// lostTicks is how long a voter may be away before a live member takes its vote.
	lostTicks = 30
	// writeTicks is how long a write waits for a leader and a quorum.
	writeTicks = 10
	// appliedPoll is how often a writer looks whether its record, or a leader, has arrived.
	appliedPoll = 2 * time.Millisecond
)

// RefusalError is the state machine's reason for not applying a record.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

// Propose implements member.Cluster. It tries again through an election, since records are safe to repeat.
func (c *Cluster) Propose(ctx context.Context, r record.Record) error {
	_, err := c.commit(ctx, r)
	return err
}

// commit returns a record's index. This member has applied it by then, unless it has lost touch with the leader.
func (c *Cluster) commit(ctx context.Context, r record.Record) (uint64, error) {
	encoded, err := record.Encode(r)
	if err != nil {
		return 0, err
	}
	limited, cancel := context.WithTimeout(ctx, max(writeTicks*c.options.Tick, writeTicks*time.Second/2))
	defer cancel()
	var done appended
	for pause := appliedPoll; ; pause = min(2*pause, c.options.Tick/10) {
		if done.Index == 0 {
			if done, err = c.appendAtLeader(limited, encoded); err != nil && !errors.Is(err, member.ErrUnavailable) && limited.Err() == nil {
				return 0, err
			}
		}
		if done.Refusal != "" {
			return 0, RefusalError(done.Refusal)
		}
		if done.Index > 0 && c.log.Applied() >= done.Index {
			return done.Index, nil
		}
		select {
		case <-time.After(pause):
		case <-limited.Done():
			if done.Index > 0 {
				return done.Index, nil
			}
			return 0, errors.Join(ctx.Err(), member.ErrNoQuorum)
		}
	}
}

type appended struct {
	Index   uint64
	Refusal string
}

func (c *Cluster) appendAtLeader(ctx context.Context, encoded []byte) (appended, error) {
	switch leader := c.Leader(); leader {
	case "":
		return appended{}, member.ErrNoQuorum
	case c.Self():
		return c.appendHere(ctx, encoded)
	default:
		return call[appended](ctx, c.remote(leader), 0, methodAppend, encoded)
	}
}

func (c *Cluster) appendHere(ctx context.Context, encoded []byte) (appended, error) {
	index, refusal, err := c.log.Append(ctx, encoded)
	return appended{index, string(refusal)}, asUnavailable(err)
}

func asUnavailable(err error) error {
	if errors.Is(err, metalog.ErrNotLeader) {
		return member.ErrNoQuorum
	}
	return err
}

// ReconcileMembers is the leader's care for membership: it admits whom gossip finds, and keeps the voters right.
func (c *Cluster) ReconcileMembers(ctx context.Context) error {
	now := time.Now()
	for _, site := range c.State().Sites {
		if _, known := c.lastSeen[site.Node]; !known || slices.Contains(c.liveMembers().sites, site.Name) {
			c.lastSeen[site.Node] = now
		}
	}
	if !c.log.Leading() || len(c.State().Sites) > 0 && len(c.Newcomers()) == 0 && c.nextChange(c.lost).Action == metalog.Keep {
		return nil
	}
	// A new leader may not have applied all that is committed, and must not act on an old state.
	if err := c.log.Barrier(ctx); err != nil {
		return asUnavailable(err)
	}
	if len(c.State().Sites) == 0 {
		return c.Propose(ctx, c.firstRecord())
	}
	for _, newcomer := range c.Newcomers() {
		if err := c.Propose(ctx, record.Record{Admit: &record.Admit{Site: newcomer.Site, Node: newcomer.Node}}); err != nil {
			return err
		}
		c.options.Logger.Info("admitted a member", "site", newcomer.Site)
	}
	return c.change(ctx, c.nextChange(c.lost))
}

func (c *Cluster) lost(node string) bool {
	seen, known := c.lastSeen[node]
	return known && time.Since(seen) > lostTicks*c.options.Tick
}

// Newcomers lists the agents that wait to be admitted.
func (c *Cluster) Newcomers() []federation.Member {
	state := c.State()
	return slices.DeleteFunc(slices.Clone(c.Heard()), func(heard federation.Member) bool {
		site, _ := state.Site(heard.Site)
		return site.Node == heard.Node || slices.Contains(state.Removed, heard.Node)
	})
}

// VotersSettled reports whether every live member has the vote that it should have.
func (c *Cluster) VotersSettled() bool {
	return c.nextChange(func(string) bool { return false }).Action == metalog.Keep
}

func (c *Cluster) nextChange(lost func(node string) bool) metalog.Change {
	var candidates []metalog.Candidate
	alive := c.liveMembers().sites
	for _, site := range c.State().Sites {
		candidate := metalog.Candidate{Node: site.Node, Presence: metalog.Absent}
		if slices.Contains(alive, site.Name) {
			candidate.Presence = metalog.Present
		} else if lost(site.Node) {
			candidate.Presence = metalog.Lost
		}
		candidates = append(candidates, candidate)
	}
	return metalog.NextChange(c.log.Servers(), candidates, c.log.Leader())
}

func (c *Cluster) change(ctx context.Context, change metalog.Change) error {
	if change.Action == metalog.Keep {
		return nil
	}
	state, name := c.State(), "a former member"
	if i := slices.IndexFunc(state.Sites, func(site record.Site) bool { return site.Node == change.Node }); i >= 0 {
		name = state.Sites[i].Name
	}
	if change.Action == metalog.Promote {
		// A voter that lags, or has just died, would stall every write.
		applied := c.log.Applied()
		health, err := c.Member(name).Health(ctx)
		// A member that refuses this leader as removed has applied that very record.
		if !errors.Is(err, ErrRemoved) && (err != nil || health.Applied < applied) {
			return fmt.Errorf("%s is %w as a voter until it has caught up", name, member.ErrUnavailable)
		}
	}
	if err := c.log.Make(ctx, change); err != nil {
		return asUnavailable(err)
	}
	c.options.Logger.Info("changed the log's members", "action", change.Action.String(), "site", name)
	c.changed()
	return nil
}
