package record

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/agent/internal/blob"
	"aurum/config/datadir"
	"aurum/query/knowledge"
)

func apply(t *testing.T, m *Machine, r Record) string {
	t.Helper()
	encoded, err := Encode(r)
	if err != nil {
		t.Fatal(err)
	}
	refusal, err := m.Apply(encoded)
	if err != nil {
		t.Fatal(err)
	}
	return string(refusal)
}

func digest(text string) blob.Digest { return blob.Sum([]byte(text)) }

func TestOnlyTheNewestEpochCommits(t *testing.T) {
	var m Machine
	begin := func(epoch uint64) Record { return Record{Begin: &Plan{Epoch: epoch, Workers: []string{"a"}}} }
	commit := func(epoch uint64) Record { return Record{Commit: &Commit{Epoch: epoch, Reports: make([]Report, 1)}} }
	for i, step := range []struct {
		record   Record
		accepted bool
	}{
		{commit(1), false}, {begin(1), true}, {begin(1), false}, {begin(2), true},
		{commit(1), false}, {commit(2), true}, {begin(4), false}, {Record{}, false},
	} {
		if refusal := apply(t, &m, step.record); (refusal == "") != step.accepted {
			t.Fatalf("step %d: refusal %q", i, refusal)
		}
	}
	if apply(t, &m, Record{Damaged: &Damaged{Epoch: 1}}); m.State().Damaged || m.State().Committed.Plan.Epoch != 2 {
		t.Fatalf("state %+v", m.State())
	}
}

func TestARemovedNodeStaysOut(t *testing.T) {
	var m Machine
	for i, step := range []struct {
		record   Record
		accepted bool
	}{
		{Record{Admit: &Admit{Site: "a", Node: "1"}}, true},
		{Record{Remove: &Remove{"a"}}, false},
		{Record{Admit: &Admit{Site: "b", Node: "2"}}, true},
		{Record{Remove: &Remove{"b"}}, true},
		{Record{Publish: &Publish{Site: "b"}}, false},
		{Record{Admit: &Admit{Site: "b", Node: "2"}}, false},
		{Record{Admit: &Admit{Site: "b", Node: "3"}}, true},
	} {
		if refusal := apply(t, &m, step.record); (refusal == "") != step.accepted {
			t.Fatalf("step %d: refusal %q", i, refusal)
		}
	}
}

func TestProbesAgeWithSignaturesOnly(t *testing.T) {
	var m Machine
	apply(t, &m, Record{Admit: &Admit{Site: "a", Node: "n"}})
	apply(t, &m, Record{Publish: &Publish{Site: "a", Manifest: digest("1"), Signatures: digest("x")}})
	apply(t, &m, Record{Probed: &Probed{Site: "a", Probes: digest("p"), Catalog: CatalogOf(m.State().Sites)}})
	before := m.State()
	apply(t, &m, Record{Publish: &Publish{Site: "a", Manifest: digest("2"), Signatures: digest("x")}})
	if late := (&Plan{Sites: m.State().Sites}).Unprobed(); late != nil {
		t.Fatalf("a new manifest of the same signatures left %v unprobed", late)
	}
	apply(t, &m, Record{Publish: &Publish{Site: "a", Manifest: digest("3"), Signatures: digest("y")}})
	if late := (&Plan{Sites: m.State().Sites}).Unprobed(); !slices.Equal(late, []string{"a"}) || before.Sites[0].Manifest != digest("1") {
		t.Fatalf("unprobed %v, earlier state %+v", late, before)
	}
	var restored Machine
	saved, _ := m.Save()
	if err := restored.Restore(saved); err != nil || !reflect.DeepEqual(restored.State(), m.State()) {
		t.Fatalf("restored %+v, error %v", restored.State(), err)
	}
}

func TestARecordOfALaterReleaseIsNotSkipped(t *testing.T) {
	for _, later := range []any{
		struct{ Format int }{Format + 1},
		struct {
			Format  int
			Approve string
		}{Format, "a"},
	} {
		encoded, _ := msgpack.Marshal(later)
		if _, err := new(Machine).Apply(encoded); !errors.Is(err, datadir.ErrNewer) {
			t.Errorf("%+v: %v", later, err)
		}
	}
}

func TestEntriesThatALogLosesAreKept(t *testing.T) {
	var kept []string
	m := Machine{Keep: func(lost []knowledge.Entry, _ knowledge.Base) error {
		for _, entry := range lost {
			kept = append(kept, entry.ID)
		}
		return nil
	}}
	write := func(id string) Record { return Record{Entry: &knowledge.Entry{ID: id, Rename: &knowledge.Rename{}}} }
	apply(t, &m, write("both"))
	checkpoint, _ := m.Save()
	apply(t, &m, write("replaced"))
	cut, _ := Encode(write("cut off"))
	if err := errors.Join(m.Restore(checkpoint), m.Discard(cut)); err != nil || !slices.Equal(kept, []string{"replaced", "cut off"}) {
		t.Errorf("kept %q, %v", kept, err)
	}
}

func TestASiteIsKnownByItsKeyOnceItHasOne(t *testing.T) {
	var m Machine
	apply(t, &m, Record{Admit: &Admit{Site: "a", Node: "1"}})
	if s := m.State(); !s.Identifies("a", "1", "any") || s.Identifies("a", "2", "any") || s.Identifies("b", "", "") {
		t.Fatal("before its upgrade, a site is known by its node alone")
	}
	apply(t, &m, Record{Admit: &Admit{Site: "a", Node: "1", Key: "first"}})
	if s := m.State(); s.Identifies("a", "1", "any") || !s.Identifies("a", "2", "first") || s.NeedsApproval() {
		t.Fatalf("state %+v", s)
	}
	apply(t, &m, Record{Approve: &Approve{Site: "a", Key: "second", At: "b"}})
	if s := m.State(); s.Identifies("a", "1", "first") || !s.Identifies("a", "1", "second") {
		t.Fatalf("state %+v", s)
	}
}

func TestNoRecordComesFromOneSiteInAnothersName(t *testing.T) {
	entries := []knowledge.Entry{{Site: "a"}}
	for _, r := range []Record{
		{Approve: &Approve{Site: "c", At: "a"}}, {Policy: &Policy{Site: "a"}}, {Publish: &Publish{Site: "a"}}, {Probed: &Probed{Site: "a"}},
		{Entry: &entries[0]}, {Merge: &Merge{Site: "a", Entries: entries}}, {Withdraw: &Withdraw{Site: "a"}},
		{Damaged: &Damaged{}, Publish: &Publish{Site: "a"}},
	} {
		if !r.MayComeFrom("a") || r.MayComeFrom("b") {
			t.Errorf("%+v is not a's alone", r)
		}
	}
	for _, r := range []Record{{Admit: &Admit{Site: "a"}}, {Recovered: &State{}}, {Merge: &Merge{Entries: entries}}} {
		if r.MayComeFrom("a") {
			t.Errorf("a member may send %+v", r)
		}
	}
}
