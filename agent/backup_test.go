package agent_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/internal/backup"
	"aurum/agent/wire"
	"aurum/config/datadir"
	"aurum/federation/memnet"
	"aurum/query/knowledge"
)

func (s *site) logEntries() []knowledge.Entry { return s.agent.KnowledgeBackend().Knowledge().Entries }

func noteEntry(site, table, text string) knowledge.Entry {
	return knowledge.Entry{Note: &knowledge.Note{On: knowledge.Place{Site: site, Source: "s", Table: table}, Text: text}}
}

func (s *site) enterNote(text string) knowledge.Entry {
	written := must(s.agent.KnowledgeBackend().Write(s.t.Context(), noteEntry("elsewhere", "t", text)))
	all := s.logEntries()
	return all[slices.IndexFunc(all, func(entry knowledge.Entry) bool { return entry.ID == written.ID })]
}

func byID(entries []knowledge.Entry) map[string]knowledge.Entry {
	all := map[string]knowledge.Entry{}
	for _, entry := range entries {
		all[entry.ID] = entry
	}
	return all
}

func (s *site) awaitEntries(want ...knowledge.Entry) {
	s.t.Helper()
	eventually(s.t, func() error {
		if got := s.logEntries(); !reflect.DeepEqual(byID(got), byID(want)) {
			return fmt.Errorf("%s holds %.2000s, not %.2000s", s.config.Site, must(json.Marshal(got)), must(json.Marshal(want)))
		}
		return nil
	})
}

func startAlone(t *testing.T, name string, host memnet.Host) *site {
	s := newSite(t, name, host, nil)
	s.config.Federation = nil
	s.start().ready(1)
	return s
}

func TestRestoreBringsBackEntriesAndTokensOnce(t *testing.T) {
	ctx, host := t.Context(), memnet.New(0).Host(1)
	lost := startAlone(t, "lone", host)
	var want []knowledge.Entry
	for i := range 3000 { // several batches, and a state with a tail
		entry := noteEntry("lone", "t", strings.Repeat("x", 200))
		entry.ID, entry.Author, entry.Site, entry.Time = fmt.Sprint("id", i), "ann", "lone", int64(5000-i)
		want = append(want, entry)
	}
	knowledge.StampInOrder(want)
	must(lost.Restore(ctx, wire.Restoration{File: must((&backup.File{Entries: want}).Encode())}))
	want = append(want, lost.enterNote("the last"))
	token := must(lost.CreateToken(ctx, wire.TokenRequest{Name: "bob", Role: "reader"}))
	file := must(lost.Backup(ctx)).File

	fresh := startAlone(t, "lone", host)
	bob := must(client.New("", client.Options{Token: token.Secret, Transport: handlerTransport{fresh.agent.Handler()}}))
	if first := must(fresh.Restore(ctx, wire.Restoration{File: file, Skip: []string{"tokens"}})); first.Added != len(want) {
		t.Errorf("the first restore: %+v", first)
	}
	if _, err := bob.Members(ctx); !client.HasCode(err, wire.CodeUnauthorized) {
		t.Errorf("a skipped token: %v", err)
	}
	if again := must(fresh.Restore(ctx, wire.Restoration{File: file})); again.Added != 0 || again.Present != len(want) {
		t.Errorf("the second restore: %+v", again)
	}
	must(bob.Members(client.Latest(ctx)))
	if _, err := bob.Backup(ctx); !client.HasCode(err, wire.CodeForbidden) {
		t.Errorf("a reader's backup: %v", err)
	}
	fresh.stop()
	fresh.start().awaitEntries(want...)

	other := startAlone(t, "other", host)
	if done := must(other.Restore(ctx, wire.Restoration{File: file})); len(done.Warnings) == 0 || len(must(other.Tokens(ctx)).Results) > 0 {
		t.Errorf("another site took the tokens: %+v", done)
	}
}

func TestABadBackupChangesNothing(t *testing.T) {
	s := startAlone(t, "lone", memnet.New(0).Host(1))
	entry := noteEntry("lone", "t", "text")
	entry.ID = "id"
	with := func(sections ...backup.Section) []byte {
		return must((&backup.File{Site: "lone", Entries: []knowledge.Entry{entry}, Sections: sections}).Encode())
	}
	good := with()
	for _, bad := range []struct {
		file []byte
		says string
	}{
		{nil, "damaged"},
		{good[:len(good)-1], "checksum"},
		{datadir.Seal(backup.Format+1, nil), "newer"},
		{datadir.Seal(backup.Format, []byte("\x81\xa1X\x01")), "newer"},
		{with(backup.Section{Name: "unheard of"}), "newer"},
		{with(backup.Section{Name: "tokens", Data: []byte("x")}), "damaged"},
	} {
		_, err := s.Restore(t.Context(), wire.Restoration{File: bad.file})
		if !client.HasCode(err, wire.CodeBadRequest) || !strings.Contains(err.Error(), bad.says) || len(s.logEntries()) > 0 {
			t.Errorf("want a refusal that says %q, got %v and %d entries", bad.says, err, len(s.logEntries()))
		}
	}
}

func TestEntriesFollowAnAgentToItsNextLog(t *testing.T) {
	network := memnet.New(0)
	founder := newSite(t, "founder", network.Host(1), nil).start()
	founder.ready(1)
	first := founder.enterNote("first")
	joiner := startAlone(t, "lone", network.Host(2))
	second := joiner.enterNote("second")
	joiner.stop()

	joiner.config.Site = "joiner"
	joiner.config.Federation = newSite(t, "joiner", network.Host(2), []string{network.Host(1).Address(port)}).config.Federation
	joiner.start()
	second.Site = "joiner"
	founder.awaitEntries(first, second)
	joiner.awaitEntries(first, second)

	for _, s := range []*site{joiner, founder} {
		s.stop()
		s.config.Federation.Secret += ", changed"
	}
	founder.start().awaitEntries(first, second)

	joiner.config.Federation.Secret, joiner.config.Federation.Join = secret+" of strangers", []string{network.Host(3).Address(port)}
	stranger := newSite(t, "stranger", network.Host(3), nil)
	stranger.config.Federation.Secret = joiner.config.Federation.Secret
	stranger.start()
	joiner.start()
	stranger.awaitEntries(second) // without the other site's entry
}
