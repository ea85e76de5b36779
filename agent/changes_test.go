package agent_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func (s *site) comesToListChanges(want ...string) {
	s.t.Helper()
	eventually(s.t, func() error {
		var got string
		for _, change := range must(s.Changes(s.t.Context(), "1d", client.Page{})).Results {
			got += fmt.Sprintf("%s: %s%v\n", change.Table.Table, change.Text, change.Tell)
		}
		for _, line := range want {
			if hidden, isAbsent := strings.CutPrefix(line, "!"); strings.Contains(got, hidden) == isAbsent {
				return fmt.Errorf("%s wants %q, and lists:\n%s", s.config.Site, line, got)
			}
		}
		return nil
	})
}

func TestEverySiteListsTheChangesOfAllAndAWithdrawnNameGoes(t *testing.T) {
	ctx := t.Context()
	sites, folders := federate(t, memnet.New(0), 2)
	writeLink(t, folders[0], 7, 0) // a folder that has become empty is taken for one that is not mounted
	parent, child := sites[0].start(), sites[1].start()
	child.ready(2)
	parent.comesToListChanges("!first seen")
	must(child.Changes(ctx, "", client.Page{}))
	must(parent.ChangeNote(ctx, wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "itemb"}, Text: new("Parts"), Owner: new("ana")}))

	file := filepath.Join(folders[0], "itemb.csv")
	check(t, os.Remove(file))
	parent.reread(false)
	for _, s := range sites {
		s.comesToListChanges("itemb.csv: table dropped[ana]", "itemc.csv: itemb_code no longer joins site2/source0/itemb.csv")
	}
	gone := must(child.Whereabouts(ctx, "site2/source0/itemb.csv", ""))
	wantText(t, fmt.Sprint(gone.State, gone.Gone != nil, gone.Columns, gone.Notes[0].Text), "gonetrue [itemb_code itema_code tag amount]Parts")
	wantText(t, fmt.Sprint(child.historyOf("itemb")), "[table_dropped > first_seen >]")

	writeLink(t, folders[0], 0, 0)
	parent.reread(false)
	child.comesToListChanges("itemb.csv: table back again", "itemc.csv: itemb_code now joins site2/source0/itemb.csv")

	parent.stop()
	if changes := must(child.Changes(ctx, "", client.Page{})); changes.Complete {
		t.Errorf("without a site: %+v", changes)
	}
	parent.config.Sources[0].Share = config.ShareNone
	parent.start().ready(2)
	child.comesToListChanges("no longer joins a table that site2 no longer lists", "!itemb.csv")
	holdsNo(t, filepath.Join(child.config.DataDir, "history"), "itemb.csv")
}

func holdsNo(t *testing.T, folder, text string) {
	check(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if content, err := os.ReadFile(path); err == nil && bytes.Contains(content, []byte(text)) {
			t.Errorf("%s holds %q", path, text)
		}
		return nil
	}))
}

func TestARenameBreaksNoJoinAndTheOldNameLeadsToTheNew(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "stock")
	writeLink(t, folder, 0, 0)
	writeLink(t, folder, 1, 0)
	s := newSite(t, "hq", memnet.New(0).Host(1), nil, folder).start()
	s.ready(1)
	s.comesToListChanges()
	check(t, os.Rename(filepath.Join(folder, "itemb.csv"), filepath.Join(folder, "itemb_v2.csv")))
	rewrite(t, filepath.Join(folder, "itemb_v2.csv"), "tag", "label")
	s.reread(false)
	s.comesToListChanges("renamed from stock/itemb.csv to stock/itemb_v2.csv; column tag renamed to label", "!joins")
	eventually(t, func() error {
		found, err := s.Whereabouts(t.Context(), "hq/stock/itemb.csv", "tag")
		if err != nil || found.State != wire.Renamed || found.Place.Table+":"+found.Place.Column != "itemb_v2.csv:label" {
			return fmt.Errorf("%+v, %w", found, err)
		}
		return nil
	})
}

func TestTheWebhookGetsEachChangeDespiteFailuresAndARestart(t *testing.T) {
	var lock sync.Mutex
	var got []string
	refusals, down := 0, true
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lock.Lock()
		defer lock.Unlock()
		var report wire.ChangeReport
		if down || json.NewDecoder(r.Body).Decode(&report) != nil {
			refusals++
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		got = append(got, report.Text)
	}))
	defer receiver.Close()
	await := func(holds func() bool) {
		t.Helper()
		eventually(t, func() error {
			lock.Lock()
			defer lock.Unlock()
			if !holds() {
				return fmt.Errorf("%d refusals, and the reports %q", refusals, got)
			}
			return nil
		})
	}
	folder := filepath.Join(t.TempDir(), "stock")
	writeLink(t, folder, 0, 0)
	s := newSite(t, "hq", memnet.New(0).Host(1), nil, folder)
	s.config.Changes.Webhook = receiver.URL
	s.start().ready(1)
	s.comesToListChanges()
	writeLink(t, folder, 1, 0)
	s.reread(false)
	await(func() bool { return refusals >= 2 })
	s.stop()
	await(func() bool { down = false; return true })
	s.start().ready(1)
	await(func() bool { return len(got) == 1 })
	check(t, os.Remove(filepath.Join(folder, "itemc.csv")))
	s.reread(false)
	await(func() bool { return len(got) >= 2 })
	s.stop()
	wantText(t, strings.Join(got, "|"), "hq/stock/itemc.csv: first seen; itemb_code now joins hq/stock/itemb.csv|hq/stock/itemc.csv: table dropped")
}

func TestCountsAndImportsObeyShareAndNoLiteralIsKept(t *testing.T) {
	ctx := t.Context()
	sites, folders := federate(t, memnet.New(0), 2)
	other, owner, queries := sites[0], sites[1], t.TempDir()
	writeLink(t, folders[1], 2, 0)
	writeLink(t, folders[1], 3, 0)
	check(t, os.WriteFile(filepath.Join(queries, "a.sql"), []byte(`SELECT itemc.amount FROM itemc JOIN itemd USING (itemc_code) WHERE itemc.tag = 'Qxzzy';
		SELECT 1 FROM iteme JOIN itemd USING (itemd_code); SELECT FROM 'Qxzzy' FROM`), 0o600))
	owner.config.Sources[0].Queries = queries
	owner.config.Sources[0].Columns = []config.ColumnRule{{Match: "itemc.csv:amount", Share: config.ShareSchema}, {Match: "iteme.csv", Share: config.ShareNone}}
	other.start()
	owner.start().ready(2)
	other.ready(2)
	join := must(other.Joins(ctx, "itemd", false, client.Page{})).Results[0]
	wantText(t, fmt.Sprint(join.To.Table, join.Used, join.Basis), "itemc.csv1used")
	tag, amount := must(other.Impact(ctx, "itemc:tag")), must(other.Impact(ctx, "itemc:amount"))
	wantText(t, fmt.Sprint(tag.Queries, amount.Queries, tag.LookedAt.Skipped), "1 0 1")

	event := `{"job":{"name":"load"},"inputs":[{"name":"itemb"},{"name":"iteme"}],"outputs":[{"name":"itemd"}]}`
	must(owner.Import(ctx, wire.Import{Kind: wire.ImportOpenLineage, File: []byte(event)}))
	must(owner.Import(ctx, wire.Import{Kind: wire.ImportDictionary, Rows: []wire.DictionaryRow{{Table: "itemd", Owner: "bo"}, {Table: "iteme", Owner: "cy"}}}))
	eventually(t, func() error {
		if impact := must(other.Impact(ctx, "itemb")); fmt.Sprint(impact.Tell) != "[bo]" || impact.Results[0].Site != owner.config.Site {
			return fmt.Errorf("%+v", impact)
		}
		return nil
	})
	fresh := newSite(t, "fresh", memnet.New(0).Host(1), nil, folders[0]).start()
	fresh.ready(1)
	must(fresh.Restore(ctx, wire.Restoration{File: must(owner.Backup(ctx)).File}))
	wantText(t, fresh.impactOf("site2/source0/itemb.csv"), "itemd.csv (job output) all of it [bo]")
	holdsNo(t, owner.config.DataDir, "Qxzzy")
	holdsNo(t, other.config.DataDir, "iteme")
}
