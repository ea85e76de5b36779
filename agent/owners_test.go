package agent_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
	"aurum/query/knowledge"
)

// curate reloads the site with another setting for its source, and returns once that holds.
func (s *site) curate(curation config.Curation) {
	next := s.config
	next.Sources = slices.Clone(next.Sources)
	next.Sources[0].Curation = curation
	s.agent.Reload(func() (*config.Config, error) { return &next, nil })
	must(s.Refresh(s.t.Context(), wire.RefreshRequest{}))
}

func (s *site) says(target string) string {
	for _, note := range must(s.Notes(client.Latest(s.t.Context()), wire.NoteTarget{Target: target})).Results {
		return note.Text
	}
	return ""
}

func (s *site) tryNote(target, text string) *wire.Notes {
	return must(s.ChangeNote(s.t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: target}, Text: &text}))
}

func (s *site) as(name, role string) *client.Client {
	token := must(s.CreateToken(s.t.Context(), wire.TokenRequest{Name: name, Role: role}))
	return must(client.New("", client.Options{Token: token.Secret, Transport: handlerTransport{s.agent.Handler()}}))
}

func refusedFor(t *testing.T, words string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, not a refusal with %q", err, words)
	}
}

func failureOf[T any](_ T, err error) error { return err }

func TestOthersProposeAndTheOwnerDecides(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	owner.config.Sources[0].Curation = config.CurationOwner
	other.start()
	owner.start().ready(2)
	ctx := t.Context()
	owner.note("itemb", "the owner's words")

	told := other.tryNote("itemb", "another's words")
	if told.Proposal == nil || len(told.Warnings) != 1 || told.Results[0].Text != "the owner's words" || told.Proposal.May != nil {
		t.Fatalf("the writer is told %+v", told)
	}
	id := told.Proposal.ID
	if again := other.tryNote("itemb", "another's words").Proposal; again.ID != id {
		t.Errorf("a repeat made %+v", again)
	}
	open := must(owner.Proposals(client.Latest(ctx), 0)).Results
	if len(open) != 1 || open[0].Note.Present.Text != "the owner's words" || open[0].Note.Proposed.Text != "another's words" || len(open[0].May) != 2 {
		t.Fatalf("the owner sees %+v", open)
	}
	refusedFor(t, "the curators of the site owner", failureOf(other.Accept(ctx, id)))
	refusedFor(t, "the curators of the site owner", failureOf(other.Reject(ctx, id)))
	must(owner.Accept(ctx, id))
	if note := must(other.Notes(client.Latest(ctx), wire.NoteTarget{Target: "itemb"})).Results[0]; note.Text != "another's words" || note.Site != "other" {
		t.Errorf("once accepted, the note is %+v", note)
	}

	for _, change := range []wire.NoteChange{
		{NoteTarget: wire.NoteTarget{Target: "itemb"}, Remove: true},
		{NoteTarget: wire.NoteTarget{Target: "own", Source: true}, Tags: []string{"deprecated"}},
		{NoteTarget: wire.NoteTarget{Target: "itemb:tag"}, Owner: new("me")},
		{NoteTarget: wire.NoteTarget{Target: "itemd:itemc_code", To: "closures:itemc_code"}, Text: new("an edge")},
	} {
		if must(other.ChangeNote(ctx, change)).Proposal == nil {
			t.Errorf("%+v is no proposal", change)
		}
	}
	join := wire.JoinRequest{Pairs: []wire.JoinNames{{From: "itemd:itemc_code", To: "closures:itemc_code"}}}
	confirmed := must(owner.Link(ctx, join)).Results[0]
	if removal := must(other.Unlink(ctx, join)); confirmed.State != "active" || removal.Results[0].State != "proposed" || len(removal.Warnings) != 1 {
		t.Errorf("the link is %+v, and the unlink %+v", confirmed, removal)
	}
	refusedFor(t, "the curators of the site owner", failureOf(other.Undo(ctx, confirmed.ID)))

	dictionary := wire.Import{Kind: wire.ImportDictionary, Source: "own", Rows: []wire.DictionaryRow{{Table: "closures", Description: "imported"}}}
	if done := must(other.Import(ctx, dictionary)); len(done.Results) != 1 || done.Results[0].Kind != "proposal" || len(done.Warnings) != 1 {
		t.Errorf("the import gave %+v", done)
	}
	if done := must(other.Import(ctx, dictionary)); len(done.Results) != 0 || done.Unchanged != 1 {
		t.Errorf("the second import gave %+v", done)
	}
	event := `{"eventType":"COMPLETE","job":{"namespace":"n","name":"j"},"inputs":[{"name":"itemb"}],"outputs":[{"name":"closures"},{"name":"itemd"}]}`
	if done := must(other.Import(ctx, wire.Import{Kind: wire.ImportOpenLineage, File: []byte(event)})); len(done.Results) != 1 || done.Results[0].Site != "other" || len(done.Unfit) != 1 {
		t.Errorf("the lineage gave %+v", done)
	}
	if notes := must(owner.Notes(client.Latest(ctx), wire.NoteTarget{})).Results; len(notes) != 1 {
		t.Errorf("the notes are %+v", notes)
	}

	check(t, os.Remove(filepath.Join(owner.config.Sources[0].Path, "itemb.csv")))
	must(owner.Refresh(ctx, wire.RefreshRequest{}))
	other.ready(2)
	refusedFor(t, "the site owner curates", failureOf(other.Move(ctx, wire.Move{From: "itemb.csv", To: "itemd"})))

	// The log holds the claim, so it needs neither the owner nor a snapshot, and survives a restart.
	owner.stop()
	other.stop()
	other.start().ready(1)
	if other.tryNote("closures", "while the owner is away").Proposal == nil || other.says("closures") != "" {
		t.Error("an offline owner's note was changed")
	}
	owner.start().ready(2)
	owner.curate(config.CurationAny)
	if other.tryNote("closures", "free").Proposal != nil || owner.says("closures") != "free" {
		t.Error("with curation: any, a note still waits")
	}
	owner.curate(config.CurationOwner)
	if other.tryNote("closures", "not free").Proposal == nil || owner.says("closures") != "free" {
		t.Error("a reload did not bring the guard back")
	}

	must(other.RemoveMember(ctx, "owner"))
	must(other.Reject(ctx, must(other.Proposals(ctx, 0)).Results[0].ID))
}

func TestOnlyTheOwnerRestoresWhatIsSaidOfItsSource(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	other.start()
	owner.start().ready(2)
	ctx := t.Context()
	other.note("itemb", "from before the claim")
	other.note("itemd", "on its own table")
	owner.curate(config.CurationOwner)
	other.tryNote("closures", "never accepted")
	must(other.RequestAccess(ctx, wire.AccessAsk{Needs: []string{"itemb"}, Reason: "an audit"}))
	file := must(other.Backup(ctx)).File

	owner, other = ownerAndOther(t)
	owner.config.Sources[0].Curation = config.CurationOwner
	other.start()
	owner.start().ready(2)
	done := must(other.Restore(ctx, wire.Restoration{File: file}))
	if done.Refused != 2 || owner.says("itemb") != "" || owner.says("itemd") == "" || must(owner.AccessRequests(ctx, 0, 0)).Total != 1 {
		t.Errorf("another site restored %+v", done)
	}
	must(owner.Restore(ctx, wire.Restoration{File: file}))
	if other.says("itemb") == "" || other.says("closures") != "" || len(must(other.Proposals(ctx, 0)).Results) != 1 {
		t.Error("the owner's restore did not bring back the note as a note, and the proposal as a proposal")
	}
}

func TestOnlyTheOwnerRecordsFiguresOfItsTables(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	own := &owner.config.Sources[0]
	own.Curation, own.Share = config.CurationOwner, config.ShareExact
	writeNear(t, own.Path, "left", nearRows)
	writeNear(t, own.Path, "right", nearRows)
	other.start()
	owner.start().ready(2)
	if report := must(other.Verify(t.Context(), "left")); report.Recorded != 0 || !strings.Contains(fmt.Sprint(report.Warnings), "were not recorded") {
		t.Errorf("another site recorded %d, with the warnings %q", report.Recorded, report.Warnings)
	}
	if must(owner.Verify(t.Context(), "left")).Recorded == 0 {
		t.Error("the owner recorded nothing")
	}
}

func TestARequestForAccessIsAnsweredByItsOwnerAlone(t *testing.T) {
	t.Parallel()
	sites, _ := federate(t, memnet.New(0), 3)
	for _, s := range sites {
		s.start()
	}
	ctx, first, second, home := t.Context(), sites[0], sites[1], sites[2]
	home.ready(3)
	rita := home.as("rita", "reader")
	ask := wire.AccessAsk{Tables: []string{"itemb", "itemc"}, Needs: []string{"itemb:amount"}, Reason: "an audit"}
	made := must(rita.RequestAccess(ctx, ask)).Results
	if got := fmt.Sprint(made[0].Needs, made[1].Needs); len(made) != 2 ||
		got != "[{site2 source1 itemc.csv itemb_code}] [{site3 source0 itemb.csv amount} {site3 source0 itemb.csv itemb_code}]" {
		t.Fatalf("the requests are %+v", made)
	}
	if again := must(rita.RequestAccess(ctx, ask)).Results; again[0].ID != made[0].ID || again[1].ID != made[1].ID {
		t.Errorf("a repeat made %+v", again)
	}
	for name, sees := range map[string]struct {
		*client.Client
		count int
	}{
		"the asker": {rita, 2}, "an owner": {first.Client, 1}, "the asker's admin": {home.Client, 0}, "a namesake who reads at the owner": {first.as("rita", "reader"), 0},
	} {
		if got := must(sees.AccessRequests(client.Latest(ctx), 0, 0)); got.Total != sees.count {
			t.Errorf("%s sees %+v", name, got.Results)
		}
	}

	reply := wire.AccessReply{ID: made[1].ID, State: wire.AccessApproved, Text: "ask Ana"}
	refusedFor(t, "the curators of the site site3", failureOf(second.AnswerAccess(ctx, reply)))
	refusedFor(t, "curator", failureOf(rita.AnswerAccess(ctx, reply)))
	refusedFor(t, "no request", failureOf(first.AnswerAccess(ctx, wire.AccessReply{ID: "absent", State: wire.AccessDeclined})))
	refusedFor(t, "give a reason", failureOf(rita.RequestAccess(ctx, wire.AccessAsk{Needs: []string{"itemb"}})))
	refusedFor(t, "no route 9", failureOf(rita.RequestAccess(ctx, wire.AccessAsk{Tables: ask.Tables, Route: 9, Reason: "r"})))
	if next := must(first.AnswerAccess(ctx, reply)).Results[0].Next; !strings.Contains(next, `--sql-source "source0"`) {
		t.Errorf("the owner is told %q", next)
	}
	if got := must(rita.AccessRequests(client.Latest(ctx), 0, 0)).Results; got[0].State != "open" || got[1].State != "approved" || got[1].Answer != "ask Ana" || got[1].Next != "" {
		t.Errorf("the asker sees %+v", got)
	}

	for n := range knowledge.MaxOpenRequests {
		must(rita.RequestAccess(ctx, wire.AccessAsk{Needs: []string{"itemb"}, Reason: fmt.Sprint(n)}))
	}
	before := home.agent.KnowledgeBackend().Knowledge()
	refusedFor(t, "which is the limit", failureOf(rita.RequestAccess(ctx, wire.AccessAsk{Tables: ask.Tables, Reason: "one more"})))
	if !home.agent.KnowledgeBackend().Knowledge().Same(before) {
		t.Error("a request over the limit left a mark in the log")
	}
}

func TestARequestGoesHomeWithATableThatIsWithheld(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	other.start()
	owner.start().ready(2)
	ctx := t.Context()
	id := must(other.RequestAccess(ctx, wire.AccessAsk{Needs: []string{"closures"}, Reason: "which shops shut"})).Results[0].ID
	must(owner.AnswerAccess(ctx, wire.AccessReply{ID: id, State: wire.AccessDeclined, Text: "not before spring"}))
	owner.withhold("closures")
	owner.start().ready(2)
	eventually(t, func() error {
		return filepath.WalkDir(other.config.DataDir, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("which shops shut")) || bytes.Contains(data, []byte("not before spring")) {
				return fmt.Errorf("%s still holds the request", path)
			}
			return nil
		})
	})
	if kept := must(owner.AccessRequests(ctx, 0, 0)).Results; len(kept) != 1 || kept[0].State != "declined" || must(other.AccessRequests(ctx, 0, 0)).Total != 0 {
		t.Errorf("the owner has %+v", kept)
	}
	if _, err := other.RequestAccess(ctx, wire.AccessAsk{Needs: []string{"closures"}, Reason: "again"}); !client.HasCode(err, wire.CodeName) {
		t.Errorf("asking for a withheld table gave %v", err)
	}
}

func TestAClaimDoesNotNameAWithheldSource(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	owner.config.Sources[0].Curation = config.CurationOwner
	owner.withhold("*")
	other.start()
	owner.start().ready(2)
	check(t, other.agent.KnowledgeBackend().CatchUp(t.Context()))
	if held := other.agent.KnowledgeBackend().Knowledge(); len(held.Entries)+len(held.Tombstones) > 0 {
		t.Errorf("the other site has %+v", held.Entries)
	}
	owner.withhold()
	owner.start().ready(2)
	if other.tryNote("itemb", "at last").Proposal == nil {
		t.Error("the source came out without its guard")
	}
}
