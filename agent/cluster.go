package agent

import (
	"context"
	"errors"
	"fmt"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation/metalog"
)

// loneNode is the raft id of an agent without peers.
const loneNode = "lone"

// self is this agent as a member.
type self struct {
	member.Builder
	member.GraphHolder
	member.ValueHolder
	blobs *blob.Store
}

func (s self) Blobs(_ context.Context, digests []blob.Digest) ([][]byte, error) {
	blobs := make([][]byte, len(digests))
	for i, digest := range digests {
		blobs[i], _ = s.blobs.Get(digest)
	}
	return blobs, nil
}

// cluster is a federation of one.
type cluster struct {
	site    string
	self    self
	machine record.Machine
	log     *metalog.Log
}

func (a *Agent) openLog() (err error) {
	options := metalog.Options{Node: loneNode, Changed: a.duties.wake, Logger: a.options.Logger}
	if !a.options.Ephemeral {
		options.Dir = a.dir.Path("log")
	}
	if a.cluster.log, err = metalog.Open(options, &a.cluster.machine); err != nil {
		return err
	}
	a.onClose(a.cluster.log.Close)
	if a.cluster.log.Empty() {
		return a.cluster.log.Found()
	}
	return nil
}

func (c *cluster) Self() string                { return c.site }
func (c *cluster) Alive() []string             { return []string{c.site} }
func (c *cluster) Member(string) member.Member { return c.self }
func (c *cluster) State() *record.State        { return c.machine.State() }

func (c *cluster) Propose(ctx context.Context, r record.Record) error {
	encoded, err := record.Encode(r)
	if err != nil {
		return err
	}
	_, refusal, err := c.log.Append(ctx, encoded)
	if errors.Is(err, metalog.ErrNotLeader) {
		return fmt.Errorf("a leader is %w", member.ErrUnavailable)
	}
	if len(refusal) > 0 {
		return errors.New(string(refusal))
	}
	return err
}
