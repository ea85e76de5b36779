package agent_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

// ownerAndOther makes two sites. The owner has the tables itemb and itemc, and a copy of itemc named closures.
func ownerAndOther(t *testing.T) (owner, other *site) {
	network, root := memnet.New(0), t.TempDir()
	own, others := filepath.Join(root, "own"), filepath.Join(root, "others")
	writeLink(t, own, 1, 0)
	check(t, os.Rename(filepath.Join(own, "itemc.csv"), filepath.Join(own, "closures.csv")))
	writeLink(t, own, 0, 0)
	writeLink(t, others, 2, 0)
	owner = newSite(t, "owner", network.Host(2), []string{network.Host(1).Address(port)}, own)
	owner.config.AllowSQL()
	return owner, newSite(t, "other", network.Host(1), nil, others)
}

func (s *site) withhold(rules ...string) {
	s.stop()
	s.config.Sources[0].Columns = nil
	for _, rule := range rules {
		s.config.Sources[0].Columns = append(s.config.Sources[0].Columns, config.ColumnRule{Match: rule, Share: config.ShareNone})
	}
}

func (s *site) note(target, text string) wire.PlacedNote {
	return must(s.ChangeNote(s.t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: target}, Text: &text})).Results[0]
}

// writeAboutClosures makes an entry of each kind that a person can, and returns the decision's id.
func (s *site) writeAboutClosures() string {
	ctx := s.t.Context()
	s.note("closures:amount", "next spring")
	s.note("itemb", "an open note")
	id := must(s.Unlink(ctx, wire.JoinRequest{Pairs: []wire.JoinNames{{From: "closures:tag", To: "itemb:tag"}}, Reason: "in autumn"})).Results[0].ID
	must(s.Undo(ctx, must(s.Link(ctx, wire.JoinRequest{Pairs: []wire.JoinNames{{From: "closures:amount", To: "itemb:amount"}}})).Results[0].ID))
	s.saveView("sums", "SELECT amount FROM closures")
	return id
}

// shows fails unless the site's notes, decisions, views and backup together have just these of the telltale texts.
func (s *site) shows(want ...string) error {
	ctx := s.t.Context()
	notes, err := s.Notes(ctx, wire.NoteTarget{})
	if err != nil {
		return err
	}
	all := string(must(json.Marshal([]any{notes, must(s.Decisions(ctx)), must(s.Views(ctx, "")), s.logEntries()})))
	for _, text := range []string{"closures", "next spring", "in autumn", "an open note", "in winter"} {
		if strings.Contains(all, text) != slices.Contains(want, text) {
			return fmt.Errorf("%s is wrong about %q: %s", s.config.Site, text, all)
		}
	}
	return nil
}

func (s *site) comesToShow(want ...string) {
	s.t.Helper()
	eventually(s.t, func() error { return s.shows(want...) })
}

func TestWhatALoneSiteWroteAboutAWithheldTableNeverLeaves(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	federation := owner.config.Federation
	owner.config.Federation, owner.config.Site = nil, "lone"
	owner.start().ready(1)
	decision := owner.writeAboutClosures()

	owner.withhold("closures")
	owner.config.Federation, owner.config.Site = federation, "owner"
	var mu sync.Mutex
	var sent bytes.Buffer
	owner.options.Tap = func(message []byte) {
		mu.Lock()
		defer mu.Unlock()
		sent.Write(message)
	}
	other.start()
	owner.start().ready(2)
	other.comesToShow("an open note")
	owner.note("owner/own/closures.csv:amount", "in winter")
	must(owner.Undo(t.Context(), decision))
	owner.comesToShow("closures", "next spring", "in autumn", "an open note", "in winter")
	if note := must(other.Notes(client.Latest(t.Context()), wire.NoteTarget{Target: "itemb"})).Results; len(note) != 1 || note[0].On.Site != "owner" {
		t.Errorf("the open note did not follow the site's new name: %+v", note)
	}
	for _, entry := range must(owner.Disclosure(t.Context())).Entries {
		if entry.Shared != slices.Equal(entry.Names, []string{"owner/own/itemb.csv"}) {
			t.Errorf("the disclosure says %+v", entry)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	for _, text := range []string{"closures", "next spring", "in autumn", "in winter", "sums", "an open note"} {
		if bytes.Contains(sent.Bytes(), []byte(text)) != (text == "an open note") {
			t.Errorf("the network is wrong about %q", text)
		}
	}
}

func TestAWithdrawalTakesEntriesHomeAndLiftingItBringsThemBack(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	other.start()
	owner.start().ready(2)
	owner.writeAboutClosures()
	other.note("closures", "in winter")
	everything := []string{"closures", "next spring", "in autumn", "an open note", "in winter"}
	other.comesToShow(everything...)
	earlier := must(other.Backup(t.Context())).File

	owner.withhold("closures")
	owner.start()
	other.comesToShow("an open note")
	eventually(t, func() error {
		return filepath.WalkDir(other.config.DataDir, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("next spring")) {
				return fmt.Errorf("%s still holds the note", path)
			}
			return nil
		})
	})
	if done := must(other.Restore(t.Context(), wire.Restoration{File: earlier})); done.Added != 0 || done.Refused == 0 {
		t.Errorf("an earlier backup brings back %+v", done)
	}
	check(t, other.shows("an open note"))
	owner.comesToShow(everything...)

	// The owner's backup has them, and restoring it does not share them.
	own := must(owner.Backup(t.Context())).File
	owner.stop()
	check(t, os.RemoveAll(owner.config.DataDir))
	other.approves(owner.start())
	owner.ready(2)
	must(owner.Restore(t.Context(), wire.Restoration{File: own}))
	check(t, owner.shows(everything...))
	must(other.Notes(client.Latest(t.Context()), wire.NoteTarget{}))
	check(t, other.shows("an open note"))

	owner.withhold()
	owner.start()
	other.comesToShow(everything...)
}

func TestWhatASiteWithholdsStaysHomeWhenItTakesAnotherName(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	federation := owner.config.Federation
	owner.config.Federation = nil
	owner.start().ready(1)
	owner.writeAboutClosures()
	owner.withhold("closures")
	owner.config.Federation = federation
	other.start()
	owner.start().ready(2)
	other.comesToShow("an open note")
	owner.note("owner/own/closures.csv:amount", "in winter")

	owner.stop()
	owner.config.Site = "renamed"
	owner.start().ready(2)
	owner.comesToShow("closures", "next spring", "in autumn", "an open note", "in winter")
	must(owner.Notes(client.Latest(t.Context()), wire.NoteTarget{}))
	must(other.Notes(client.Latest(t.Context()), wire.NoteTarget{}))
	check(t, other.shows("an open note"))
}

func TestABackupRestoredUnderAnotherNameSharesNothingWithheld(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	federation := owner.config.Federation
	owner.config.Federation, owner.config.Site = nil, "lone"
	owner.start().ready(1)
	owner.writeAboutClosures()
	lone := must(owner.Backup(t.Context())).File

	owner.withhold("closures")
	owner.config.Federation, owner.config.Site, owner.config.DataDir = federation, "owner", t.TempDir()
	other.start()
	owner.start().ready(2)
	must(owner.Restore(t.Context(), wire.Restoration{File: lone}))
	check(t, owner.shows("closures", "next spring", "in autumn", "an open note"))
	must(other.Notes(client.Latest(t.Context()), wire.NoteTarget{}))
	check(t, other.shows("an open note"))

	if done := must(other.Restore(t.Context(), wire.Restoration{File: must(owner.Backup(t.Context())).File})); done.Added != 0 || done.Refused == 0 {
		t.Errorf("at another site the owner's backup gives %+v", done)
	}
	check(t, other.shows("an open note"))
}

func TestAWithheldNoteThatCannotBeStoredIsRefused(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	other.start()
	owner.start().ready(2)
	owner.note("closures", "next spring")
	owner.withhold("closures")
	owner.start()
	other.comesToShow()
	stores := filepath.Join(owner.config.DataDir, "entries")
	check(t, os.RemoveAll(stores))
	check(t, os.WriteFile(stores, nil, 0o600))
	_, err := owner.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "owner/own/closures.csv"}, Text: new("in winter")})
	if !client.HasCode(err, wire.CodeFailing) || !strings.Contains(err.Error(), "nothing was written") {
		t.Errorf("the write gives %v", err)
	}
}

func TestASaveDoesNotEraseWhatItsWriterHasNotSeen(t *testing.T) {
	t.Parallel()
	owner, other := ownerAndOther(t)
	other.start()
	owner.start().ready(2)
	save := func(s *site, version string, change wire.NoteChange) error {
		change.Target, change.Version = "itemb", &version
		_, err := s.ChangeNote(t.Context(), change)
		return err
	}
	start := owner.note("itemb", "first").Version
	check(t, save(owner, start, wire.NoteChange{Text: new("second")}))
	check(t, save(other, start, wire.NoteChange{Owner: new("ana")}))
	check(t, save(other, start, wire.NoteChange{Text: new("second")}))
	for _, version := range []string{start, ""} {
		if err := save(other, version, wire.NoteChange{Text: new("third")}); !client.HasCode(err, wire.CodeConflict) {
			t.Errorf("from the version %q: %v", version, err)
		}
	}
	notes := must(other.NoteHistory(t.Context(), wire.NoteTarget{Target: "itemb"}))
	if note := notes.Results[0]; note.Text != "second" || note.Owner != "ana" || len(notes.History) != 4 || notes.History[3].Text != "first" {
		t.Fatalf("%+v", notes)
	}
	check(t, save(other, notes.Results[0].Version, wire.NoteChange{Text: new("third")}))
}
