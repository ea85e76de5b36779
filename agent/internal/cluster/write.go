package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation/metalog"
)

const (
	// writeTicks is how long a write waits for a leader and a quorum.
	writeTicks = 10
	// appliedPoll is how often a writer looks whether its record, or a leader, has arrived.
	appliedPoll = 2 * time.Millisecond
)

var (
	// ErrFailing refuses a write at a member that cannot store or apply the log.
	ErrFailing = fmt.Errorf("this member is failing, and its log is %w", member.ErrUnavailable)
	// ErrInDoubt goes with the failure of a write that a leader may have taken. Without it, the write has no effect.
	ErrInDoubt = errors.New("the write may still take effect")
)

// Propose implements member.Cluster. It tries again through an election, since records are safe to repeat.
func (c *Cluster) Propose(ctx context.Context, r record.Record) error {
	_, err := c.commit(ctx, r)
	return err
}

// CatchUp returns once this member has applied every record that was committed before the call.
func (c *Cluster) CatchUp(ctx context.Context) error {
	index, err := c.commit(ctx, record.Record{Merge: &record.Merge{}})
	if err == nil && c.log.Applied() < index {
		return member.ErrNoQuorum
	}
	return err
}

// Compact makes every member drop the records so far from its disk.
func (c *Cluster) Compact(ctx context.Context) error {
	if c.log.Leading() {
		return asUnavailable(c.log.Compact(ctx))
	}
	_, err := call[struct{}](ctx, c.remote(c.Leader()), writeTicks, methodCompact, struct{}{})
	return err
}

// commit returns a record's index. This member has applied it by then, unless it fails or has lost touch with the leader.
func (c *Cluster) commit(ctx context.Context, r record.Record) (uint64, error) {
	encoded, err := record.Encode(r)
	if err != nil {
		return 0, err
	}
	limited, cancel := context.WithTimeout(ctx, max(writeTicks*c.options.Tick, writeTicks*time.Second/2))
	defer cancel()
	var done appended
	var doubt error
	for pause := appliedPoll; ; pause = min(2*pause, c.options.Tick/10) {
		failure := c.log.Failure()
		if done.Index == 0 && failure != nil {
			return 0, errors.Join(fmt.Errorf("%w: %w", ErrFailing, failure), doubt)
		}
		if done.Index == 0 && c.Removed() {
			return 0, ErrRemoved
		}
		if done.Index == 0 {
			if done, err = c.appendAtLeader(limited, encoded); errors.Is(err, member.ErrUnavailable) || err != nil && limited.Err() != nil {
				doubt = ErrInDoubt
			} else if err != nil {
				return 0, errors.Join(err, doubt)
			}
		}
		if done.Index > 0 && (c.log.Applied() >= done.Index || failure != nil || c.Removed() || limited.Err() != nil) {
			if done.Refusal != "" {
				return 0, record.RefusalError(done.Refusal)
			}
			return done.Index, nil
		}
		select {
		case <-time.After(pause):
		case <-limited.Done():
			if done.Index == 0 {
				return 0, errors.Join(ctx.Err(), member.ErrNoQuorum, doubt)
			}
		}
	}
}

// appended is a leader's answer to a record. Index is 0 if no leader took it.
type appended struct {
	Index   uint64
	Refusal string
}

func (c *Cluster) appendAtLeader(ctx context.Context, encoded []byte) (appended, error) {
	switch leader := c.Leader(); leader {
	case "":
		return appended{}, nil
	case c.Self():
		return c.appendHere(ctx, encoded)
	default:
		return call[appended](ctx, c.remote(leader), 0, methodAppend, encoded)
	}
}

func (c *Cluster) appendHere(ctx context.Context, encoded []byte) (appended, error) {
	index, refusal, err := c.log.Append(ctx, encoded)
	if errors.Is(err, metalog.ErrNotLeader) {
		return appended{}, nil
	}
	return appended{index, string(refusal)}, asUnavailable(err)
}

func asUnavailable(err error) error {
	if errors.Is(err, metalog.ErrNotLeader) || errors.Is(err, metalog.ErrInDoubt) {
		return member.ErrNoQuorum
	}
	return err
}
