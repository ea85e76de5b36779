package agent_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func TestNotesReachEveryPeerAndNeedAQuorum(t *testing.T) {
	sites, _ := federate(t, memnet.New(0), 3)
	for _, s := range sites {
		s.start()
	}
	for _, s := range sites {
		s.ready(3)
	}
	ctx, table := t.Context(), wire.NoteTarget{Target: "itemb"}
	must(sites[0].ChangeNote(ctx, wire.NoteChange{NoteTarget: table, Text: new("The ledger"), Tags: []string{"finance"}}))
	want := must(sites[1].ChangeNote(ctx, wire.NoteChange{NoteTarget: table, Owner: new("ana")})).Results[0].Note
	if want.Text != "The ledger" || want.Owner != "ana" || want.Author == "" || want.Site != sites[1].config.Site || want.Time.Unix() <= 0 {
		t.Errorf("%+v", want)
	}
	if got := must(sites[2].Describe(client.Latest(ctx), "itemb")).Table.Note; !reflect.DeepEqual(got, &want) {
		t.Errorf("a third site has %+v, not %+v", got, want)
	}
	if found := must(sites[2].Query(ctx, wire.Query{SRQL: `tableSearch("finance")`})).Tables; len(found) != 1 || found[0].Table.Table != "itemb.csv" {
		t.Errorf("the search found %+v", found)
	}

	edge := wire.NoteTarget{Target: "itemb:itemb_code", To: "itemc:itemb_code"}
	must(sites[2].ChangeNote(ctx, wire.NoteChange{NoteTarget: edge, Text: new(`"},"kind":`)}))
	var noted []string
	must(sites[0].Edges(client.Latest(ctx), client.EdgeFilter{Kinds: []string{"pkfk"}}, func(item client.EdgeItem) error {
		if item.Note != nil {
			noted = append(noted, item.From.Table+item.Note.Text)
		}
		return nil
	}))
	if !slices.Equal(noted, []string{`itemc.csv"},"kind":`}) {
		t.Errorf("the noted edges are %q", noted)
	}

	sites[1].stop()
	sites[2].stop()
	if _, err := sites[0].ChangeNote(ctx, wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "itemb:tag"}, Text: new("late")}); !client.HasCode(err, wire.CodeNoQuorum) {
		t.Error("a write without a quorum:", err)
	}
	if got := must(sites[0].Notes(ctx, table)).Results; len(got) != 1 || !reflect.DeepEqual(got[0].Note, want) {
		t.Errorf("without a quorum the note is %+v", got)
	}
}

func TestANoteOutlivesItsTableAndARestart(t *testing.T) {
	folder := t.TempDir()
	writeLink(t, folder, 0, 0)
	s := newSite(t, "hq", memnet.New(0).Host(1), nil, folder).start()
	s.ready(1)
	made := must(s.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "itemb:tag"}, Metadata: map[string]string{"unit": "none"}})).Results[0]
	s.stop()
	s.config.Sources = nil
	s.start().ready(1)
	made.Dormant = true
	eventually(t, func() error {
		if got := must(s.Notes(t.Context(), wire.NoteTarget{})).Results; !reflect.DeepEqual(got, []wire.PlacedNote{made}) {
			return fmt.Errorf("the notes are %+v, not %+v", got, made)
		}
		return nil
	})
	must(s.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: wire.Column(made.On).FullName()}, Remove: true}))
	if left := must(s.Notes(t.Context(), wire.NoteTarget{})).Results; len(left) > 0 {
		t.Errorf("%+v is left", left)
	}
}
