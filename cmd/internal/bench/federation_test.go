package bench

import "testing"

func fleetTestEnv(t *testing.T) Env {
	t.Parallel()
	return Env{Dir: t.TempDir(), Scale: 0.01, Runs: 1, Progress: t.Output()}
}

func TestMembersShareOutTheSameWork(t *testing.T) {
	figures, err := measureMembers(t.Context(), fleetTestEnv(t), 2, 3)
	if err != nil {
		t.Fatal(err)
	}
	two, three, traffic := figures[0], figures[2], figures[3]
	if two.Values["postings"] != three.Values["postings"] || !three.Holds || traffic.Values["bytes_per_column_per_member"] <= 0 {
		t.Errorf("%+v", figures)
	}
}

func TestHopsCrossTheNetwork(t *testing.T) {
	figures, err := measureHops(t.Context(), fleetTestEnv(t))
	if err != nil || figures[0].Values["round_trips"] < 2 {
		t.Errorf("%+v, %v", figures, err)
	}
}

func TestClientsReadOneSnapshotWhileEpochsBuild(t *testing.T) {
	figures, err := measureClients(t.Context(), fleetTestEnv(t))
	if err != nil || !figures[0].Holds {
		t.Errorf("%+v, %v", figures, err)
	}
}

func TestAReplyMustMatchItsOwnSnapshot(t *testing.T) {
	truths := []crowdTruth{{2, []uint64{20}}, {4, []uint64{40}}}
	for reply, want := range map[crowdReply]bool{
		{snapshot: 2, sum: 20}: false, {snapshot: 2, sum: 40}: true,
		{snapshot: 4, sum: 40}: false, {snapshot: 4, sum: 20}: true,
		{snapshot: 3, sum: 20}: false, {snapshot: 3, sum: 40}: false, {snapshot: 3, sum: 30}: true,
		{snapshot: 5, sum: 40}: true,
	} {
		if reply.mixed(truths) != want {
			t.Errorf("%+v: mixed is not %v", reply, want)
		}
	}
}
