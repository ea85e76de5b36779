package agent_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func rewrite(t *testing.T, path, from, to string) {
	check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(from), []byte(to), 1), 0o600))
}

func (s *site) historyOf(table string) (events []string) {
	for _, event := range must(s.History(s.t.Context(), table)).Results {
		events = append(events, fmt.Sprint(event.Kind, " ", event.From, ">", event.To))
	}
	return events
}

func (s *site) awaitNotesOn(table, column string) {
	s.t.Helper()
	for text, target := range map[string]wire.NoteTarget{
		"table": {Target: table}, "column": {Target: table + ":" + column}, "unrenamed": {Target: table + ":amount"},
		"edge": {Target: table + ":" + column, To: "itemb:tag"},
	} {
		eventually(s.t, func() error {
			if notes := must(s.Notes(s.t.Context(), target)).Results; len(notes) != 1 || notes[0].Text != text || notes[0].Dormant {
				return fmt.Errorf("%s has on %+v the notes %+v", s.config.Site, target, notes)
			}
			return nil
		})
	}
}

func TestARenamedTableAndColumnKeepTheirNotesAndDecisions(t *testing.T) {
	ctx := t.Context()
	sites, folders := federate(t, memnet.New(0), 2)
	peer, owner := sites[0].start(), sites[1].start()
	peer.ready(2)
	join := func(from, to string) wire.JoinRequest {
		return wire.JoinRequest{Pairs: []wire.JoinNames{{From: from, To: to}}}
	}
	must(peer.Unlink(ctx, join("itemc:itemb_code", "itemb:itemb_code")))
	must(peer.Link(ctx, join("itemc:tag", "itemb:tag")))
	for text, target := range map[string]wire.NoteTarget{
		"table": {Target: "itemc"}, "column": {Target: "itemc:tag"}, "unrenamed": {Target: "itemc:amount"}, "edge": {Target: "itemc:tag", To: "itemb:tag"},
	} {
		must(peer.ChangeNote(ctx, wire.NoteChange{NoteTarget: target, Text: &text}))
	}

	renamed := filepath.Join(folders[1], "parts.csv")
	check(t, os.Rename(filepath.Join(folders[1], "itemc.csv"), renamed))
	rewrite(t, renamed, "tag", "label")
	owner.reread(false)
	for _, s := range sites {
		s.ready(2)
		s.awaitJoins("label>tag true")
		s.awaitNotesOn("parts", "label")
	}

	// A rename while the agent is down counts too.
	owner.stop()
	rewrite(t, renamed, "label", "sticker")
	owner.start().ready(2)
	want := []string{
		"column_renamed label>sticker", "column_renamed tag>label", "table_renamed source1/itemc.csv>source1/parts.csv", "first_seen >",
	}
	for _, s := range sites {
		s.awaitJoins("sticker>tag true")
		s.awaitNotesOn("parts", "sticker")
		if got := s.historyOf("parts"); !slices.Equal(got, want) {
			t.Errorf("%s has the history %q", s.config.Site, got)
		}
	}

	owner.stop()
	if history := must(peer.History(ctx, "parts")); history.Complete || !slices.Equal(history.Missing, []string{owner.config.Site}) {
		t.Errorf("without the table's site: %+v", history)
	}
}
