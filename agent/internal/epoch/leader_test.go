package epoch

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
)

var errBegun = errors.New("an epoch has begun")

// fullDisk is a cluster whose member b cannot store the log, and so never enters its probes.
type fullDisk struct {
	member.Cluster
	begun *record.Plan
}

type cannotStore struct{ member.Member }

func (cannotStore) Health(context.Context) (member.Health, error) {
	return member.Health{CannotStore: true}, nil
}

func (*fullDisk) Self() string                { return "a" }
func (*fullDisk) Alive() []string             { return []string{"a", "b"} }
func (*fullDisk) Member(string) member.Member { return cannotStore{} }

func (*fullDisk) State() *record.State {
	sites := []record.Site{{Name: "a", Manifest: blob.Digest{1}, Format: record.GraphFormat}, {Name: "b", Manifest: blob.Digest{2}, Format: record.GraphFormat}}
	sites[0].Probed = record.CatalogOf(sites)
	return &record.State{Sites: sites}
}

func (c *fullDisk) Propose(_ context.Context, r record.Record) error {
	c.begun = r.Begin
	return errBegun
}

func TestAnEpochDoesNotWaitForAMemberThatCannotStore(t *testing.T) {
	cluster := &fullDisk{}
	leader := Leader{Cluster: cluster, Tick: time.Hour, Logger: slog.New(slog.DiscardHandler), dueSince: time.Now().Add(-2 * time.Hour)}
	err := leader.Lead(t.Context())
	if errors.Is(err, member.ErrUnavailable) {
		err = leader.Lead(t.Context())
	}
	if !errors.Is(err, errBegun) || !slices.Equal(cluster.begun.Workers, []string{"a"}) {
		t.Errorf("%v, with the plan %+v", err, cluster.begun)
	}
}
