package epoch

import (
	"slices"
	"testing"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/record"
)

func TestNext(t *testing.T) {
	sites := []record.Site{{Name: "a", Manifest: blob.Digest{1}, Format: record.GraphFormat}, {Name: "b", Manifest: blob.Digest{2}, Format: record.GraphFormat}}
	sites[0].Probed = record.CatalogOf(sites)
	state := &record.State{Sites: sites, LastEpoch: 4}
	both := []string{"a", "b"}

	plan, waiting := Next(state, both)
	if plan.Epoch != 5 || !slices.Equal(plan.Workers, both) || !slices.Equal(waiting, []string{"b"}) {
		t.Fatalf("plan %+v, waiting for %v", plan, waiting)
	}
	state.Committed = &record.Snapshot{Plan: *plan}
	if again, _ := Next(state, both); again != nil {
		t.Fatal("an epoch is due though nothing changed")
	}
	if repair, waiting := Next(state, both[:1]); repair == nil || len(repair.Sites) != 2 || len(repair.Workers) != 1 || len(waiting) > 0 {
		t.Fatalf("after a loss: plan %+v, waiting for %v", repair, waiting)
	}
	state.Damaged = true
	if rebuild, _ := Next(state, both); rebuild == nil {
		t.Fatal("a damaged snapshot is not built again")
	}
}
