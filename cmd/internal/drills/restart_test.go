package drills

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"aurum/agent/wire"
)

func TestRestartServesTheSnapshotAndReadsNothing(t *testing.T) {
	t.Parallel()
	folder := sample(t, "sales")
	p := newProcess(t, "one", folder).start()
	before, graph := p.ready(1), p.graph()
	p.kill()

	// Were the file read again, its new content would show.
	orders := filepath.Join(folder, "orders.csv")
	info := must(os.Stat(orders))
	check(t, os.WriteFile(orders, bytes.Repeat([]byte("x"), int(info.Size())), 0o600))
	check(t, os.Chtimes(orders, info.ModTime(), info.ModTime()))
	if after := p.start().ready(1); after.Snapshot != before.Snapshot || len(graph) == 0 || !slices.Equal(p.graph(), graph) {
		t.Fatalf("snapshot %d became %d, or its graph changed", before.Snapshot, after.Snapshot)
	}
}

func TestKillAtAnyMomentLeavesAFolderThatOpens(t *testing.T) {
	t.Parallel()
	folders := []string{sample(t, "sales"), sample(t, "finance")}
	began := time.Now()
	clean := newProcess(t, "one", folders...).start()
	clean.ready(1)
	whole, want := time.Since(began), clean.graph()
	const moments = 8
	for moment := range moments {
		p := newProcess(t, "one", folders...).start()
		<-time.After(whole * time.Duration(moment+1) / moments)
		p.kill()
		if p.start().ready(1); !slices.Equal(p.graph(), want) {
			t.Fatalf("killed at moment %d: the graph differs", moment)
		}
		p.kill()
	}
}

func TestDamagedDerivedDataIsRebuilt(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "one", sample(t, "sales")).start()
	p.ready(1)
	want := p.graph()
	for _, folder := range []string{"snapshots", "signatures", "profiles"} {
		p.kill()
		damaged := 0
		check(t, filepath.WalkDir(p.path("data", folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content := must(os.ReadFile(path))
			content[len(content)/2] ^= 0xff
			damaged++
			return os.WriteFile(path, content, 0o600)
		}))
		if p.start().ready(1); damaged == 0 || !slices.Equal(p.graph(), want) {
			t.Fatalf("after damage to %d files of %s the graph differs", damaged, folder)
		}
	}
}

func TestAFolderThatIsGoneKeepsItsTables(t *testing.T) {
	t.Parallel()
	folder := sample(t, "sales")
	p := newProcess(t, "one", folder).start()
	count := p.ready(1).Tables
	p.kill()
	check(t, os.RemoveAll(folder))
	p.start().ready(1)
	tables := must(p.Tables(t.Context()))
	if len(tables.Results) != count || len(tables.Problems) == 0 || slices.ContainsFunc(tables.Results, func(table wire.TableSummary) bool { return !table.Stale }) {
		t.Fatalf("%+v", tables)
	}
}

func TestASecondAgentIsRefusedTheFolder(t *testing.T) {
	t.Parallel()
	first := newProcess(t, "one", sample(t, "sales")).start()
	first.ready(1)
	second := newProcess(t, "one")
	second.settings["data_dir"] = first.path("data")
	if reason := second.start().refusal(); !strings.Contains(reason, "another agent") {
		t.Fatal(reason)
	}
	first.ready(1)
}
