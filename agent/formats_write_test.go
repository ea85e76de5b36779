package agent_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent/internal/backup"
	"aurum/agent/internal/blob"
	"aurum/agent/internal/record"
	"aurum/agent/wire"
	"aurum/config/datadir"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// everyKindOfEntry sets every field somewhere.
func everyKindOfEntry() []knowledge.Entry {
	from := knowledge.Place{Site: "archive", Source: "stock", Table: "itemc.csv", Column: "itemb_code"}
	to := knowledge.Place{Site: "archive", Source: "stock", Table: "itemb.csv", Column: "itemb_code"}
	view := catalog.TableID{Site: "other", Source: "views", Table: "codes"}
	origins := []catalog.ColumnID{from.ColumnID()}
	entries := []knowledge.Entry{
		{Note: &knowledge.Note{
			On: to, To: &from, Text: "Zürich's codes", Owner: "ann", Tags: []string{"gold"}, Fields: []knowledge.Field{{Key: "k", Value: "v"}},
			DropAll: true, DropText: true, DropOwner: true, DropTags: []string{"silver"}, Since: new(int64(7)),
		}},
		{Decision: &knowledge.Decision{Pairs: []knowledge.JoinPair{{From: from, To: to}}, Unlink: true, Proposed: true, Reason: "by chance"}},
		{Review: &knowledge.Review{Of: "entry1", Action: knowledge.Accept}},
		{Exact: &knowledge.Exact{
			Tables: []knowledge.Stamped{{ID: from.TableID(), Stamp: 7}, {ID: to.TableID(), Stamp: 8}},
			Counts: []knowledge.Count{{ToTable: 1, From: from.Column, To: to.Column, Kind: lshshard.Overlap, Shared: 25}},
		}},
		{Rename: &knowledge.Rename{From: from, To: to}},
		{View: &knowledge.ViewRecord{ID: view, Columns: []knowledge.ViewColumn{{Name: "code", Origins: origins}}, Conditions: origins, Uses: []catalog.TableID{from.TableID()}}},
		{View: &knowledge.ViewRecord{ID: view, Drop: true}},
		{Flow: &knowledge.Flow{
			ViewRecord: knowledge.ViewRecord{ID: to.TableID(), Columns: []knowledge.ViewColumn{{Name: to.Column, Origins: origins}}, Uses: []catalog.TableID{from.TableID()}},
			Kind:       knowledge.Model, By: "dbt project p", Owner: "ann", Opaque: []catalog.TableID{from.TableID()}, Untraced: "in part",
		}},
	}
	return stampEntries("entry", entries)
}

func stampEntries(stem string, entries []knowledge.Entry) []knowledge.Entry {
	for i := range entries {
		entries[i].ID, entries[i].Author, entries[i].Site, entries[i].Time = fmt.Sprint(stem, i), "ann", "archive", 1e12+int64(i)
	}
	return entries
}

func writeEveryKindOfRecord(t *testing.T, root string) {
	digest := func(text string) blob.Digest { return blob.Sum([]byte(text)) }
	own := record.Site{Name: "a", Node: "n1", Manifest: digest("m"), Signatures: digest("s"), Probes: digest("p"), Probed: digest("c")}
	plan := func(epoch uint64) *record.Plan {
		return &record.Plan{Epoch: epoch, Sites: []record.Site{own}, Workers: []string{"a"}}
	}
	entries := everyKindOfEntry()
	var machine record.Machine
	for i, r := range []record.Record{
		{Recovered: &record.State{Sites: []record.Site{{Name: "a", Node: "n1"}}, LastEpoch: 4}},
		{Admit: &record.Admit{Site: "b", Node: "n2"}},
		{Remove: &record.Remove{Site: "b"}},
		{Publish: &record.Publish{Site: "a", Manifest: own.Manifest, Signatures: own.Signatures}},
		{Probed: &record.Probed{Site: "a", Probes: own.Probes, Catalog: own.Probed}},
		{Begin: plan(5)},
		{Commit: &record.Commit{Epoch: 5, Reports: []record.Report{{Checksum: 1, Postings: 2, Comparisons: 3}}}},
		{Damaged: &record.Damaged{Epoch: 5}},
		{Begin: plan(6)},
		{Entry: &entries[0]},
		{Merge: &record.Merge{Entries: entries[1:], Site: "a"}},
		{Withdraw: &record.Withdraw{IDs: []string{entries[3].ID}, Site: "a"}},
	} {
		encoded := must(record.Encode(r))
		must(machine.Apply(encoded))
		check(t, datadir.WriteDerived(filepath.Join(root, "records", fmt.Sprintf("%02d", i)), encoded))
	}
	check(t, datadir.WriteDerived(filepath.Join(root, "state"), must(machine.Save())))
}

// writeFormats archives a real agent's data folder and backup, without what can be rebuilt.
func writeFormats(t *testing.T) {
	ctx, root := t.Context(), t.TempDir()
	stock := filepath.Join(root, "stock")
	writeLink(t, stock, 0, 0)
	s := archivedSite(t, root, "data").start()
	s.ready(1)
	check(t, os.Rename(filepath.Join(stock, "itemb.csv"), filepath.Join(stock, "moved.csv")))
	rewrite(t, filepath.Join(stock, "moved.csv"), "amount", "price")
	s.reread(false)
	s.ready(1)

	var padding []knowledge.Entry // makes the state large enough to have a tail, and leaves room in it for the rest
	for range 70 {
		padding = append(padding, noteEntry("archive", "t", strings.Repeat("x", 4000)))
	}
	for _, entries := range [][]knowledge.Entry{stampEntries("padding", padding), everyKindOfEntry()} {
		if done := must(s.Restore(ctx, wire.Restoration{File: must((&backup.File{Entries: entries}).Encode())})); done.Added != len(entries) {
			t.Fatalf("%+v", done)
		}
	}
	const dear = "SELECT tag FROM moved WHERE price > 731010"
	s.saveView("dropped", dear)
	must(s.DropView(ctx, "dropped"))
	s.saveView("dear", dear)
	token := must(s.CreateToken(ctx, wire.TokenRequest{Name: "bob", Role: "reader", SQL: true}))
	want := archived{Entries: s.logEntries(), History: must(s.History(ctx, "moved")).Results, Token: token.Secret, View: dear}
	check(t, datadir.WriteDerived(filepath.Join(root, "backup"), must(s.Backup(ctx)).File))
	s.stop()
	check(t, datadir.WriteDerived(filepath.Join(root, "archived.json"), must(json.MarshalIndent(want, "", " "))))
	for _, derived := range []string{"profiles", "signatures", "snapshots"} {
		check(t, os.RemoveAll(filepath.Join(root, "data", derived)))
	}
	writeEveryKindOfRecord(t, root)

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	check(t, errors.Join(archive.AddFS(os.DirFS(root)), archive.Close()))
	check(t, datadir.WriteFile(newestFormats, packed.Bytes()))
}
