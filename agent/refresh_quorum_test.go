package agent_test

import (
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func TestARefreshWaitsForItsSnapshotButNotForAQuorum(t *testing.T) {
	t.Parallel()
	sites, folders := federate(t, memnet.New(1), 3)
	for _, s := range sites {
		s.start()
	}
	asked := sites[1]
	before := asked.ready(len(sites)).Snapshot
	writeLink(t, folders[1], 1, 1)
	report := must(asked.Refresh(t.Context(), wire.RefreshRequest{}))
	if len(report.Results) != 1 || !report.Results[0].Changed || report.Snapshot <= before {
		t.Errorf("after snapshot %d got %+v", before, report)
	}

	sites[0].stop()
	sites[2].stop()
	if _, err := asked.Refresh(t.Context(), wire.RefreshRequest{}); err != nil {
		t.Error("with no change, and no quorum:", err)
	}
	writeLink(t, folders[1], 1, 2)
	if _, err := asked.Refresh(t.Context(), wire.RefreshRequest{}); !client.HasCode(err, wire.CodeNoQuorum) {
		t.Error("with a change, and no quorum:", err)
	}
}
