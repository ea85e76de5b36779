package profile_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/zeebo/xxh3"

	"aurum/config/datadir"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/values"
)

// memory is a source whose tables are lines of comma-separated cells, the first line naming the columns.
type memory struct {
	tables           map[string]string
	problems         []source.Problem
	listErr, scanErr error
	onScan           func()
	scans            atomic.Int64
}

func (m *memory) List(context.Context) (source.Listing, error) {
	listing := source.Listing{Problems: m.problems}
	for name, text := range m.tables {
		listing.Tables = append(listing.Tables, source.Table{Name: name, Version: text})
	}
	return listing, m.listErr
}

func (m *memory) Scan(_ context.Context, table source.Table, _ source.ScanOptions, emit source.Emit) (source.Schema, error) {
	m.scans.Add(1)
	if m.onScan != nil {
		m.onScan()
	}
	var schema source.Schema
	lines := strings.Split(m.tables[table.Name], "\n")
	for name := range strings.SplitSeq(lines[0], ",") {
		schema.Columns = append(schema.Columns, source.Column{Name: name, Unnamed: name == ""})
	}
	batch := source.NewBatch(len(schema.Columns))
	for _, line := range lines[1:] {
		for cell := range strings.SplitSeq(line, ",") {
			batch.Add([]byte(cell))
		}
		batch.EndRow()
	}
	return schema, errors.Join(emit(batch), m.scanErr)
}

func (m *memory) Close() error { return nil }

func open(t testing.TB, dir string) *profile.Store {
	t.Helper()
	store, err := profile.Open(dir, profile.Options{Site: "here", Key: values.DefaultKey()})
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// refresh checks what a refresh read, what it changed, and what the store then holds.
func refresh(t *testing.T, store *profile.Store, m *memory, want string) {
	t.Helper()
	changes, err := store.Refresher.Refresh(t.Context(), []profile.Source{{Name: "s", Source: m}}, profile.RefreshOptions{})
	must(t, err)
	changed, stale := 0, 0
	for _, change := range changes {
		if change.Changed {
			changed++
		}
	}
	for _, entry := range store.Entries() {
		if entry.Stale {
			stale++
		}
	}
	got := fmt.Sprintf("read %d changed %d tables %d stale %d problems %d", m.scans.Swap(0), changed, len(store.Entries()), stale, len(store.Refresher.Problems()))
	if got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func search(t *testing.T, store *profile.Store, text string, want ...string) {
	t.Helper()
	hits, err := store.Index.Search(t.Context(), values.DefaultKey().SearchHashes(text))
	must(t, err)
	var got []string
	for _, hit := range hits {
		got = append(got, fmt.Sprint(hit.ID.Table, ":", hit.ID.Column, " ", hit.Whole))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", text, got, want)
	}
}

func files(t *testing.T, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	must(t, err)
	return paths
}

func edit(t *testing.T, path string, change func([]byte)) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	change(data)
	must(t, os.WriteFile(path, data, 0o600))
}

func TestRefreshKeepsWhatWasKnown(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	m := &memory{tables: map[string]string{"a": "id\n1", "db#b": "id\n2", "dbx": "id"}}
	refresh(t, store, m, "read 3 changed 3 tables 3 stale 0 problems 0")
	must(t, store.Close())
	store = open(t, dir)
	refresh(t, store, m, "read 0 changed 0 tables 3 stale 0 problems 0")
	m.tables["a"] = "id\n1.0"
	refresh(t, store, m, "read 1 changed 0 tables 3 stale 0 problems 0")
	m.tables["a"], m.scanErr = "id\n3", errors.New("unreadable")
	refresh(t, store, m, "read 1 changed 0 tables 3 stale 1 problems 1")
	search(t, store, "1", "a:id true")
	m.scanErr = nil
	refresh(t, store, m, "read 1 changed 1 tables 3 stale 0 problems 0")
	search(t, store, "1")
	refresh(t, store, &memory{listErr: errors.New("down")}, "read 0 changed 0 tables 3 stale 3 problems 1")
	refresh(t, store, &memory{}, "read 0 changed 0 tables 3 stale 3 problems 1")
	m.tables, m.problems = map[string]string{"a": "id\n3"}, []source.Problem{{Name: "db", Err: errors.New("locked")}}
	refresh(t, store, m, "read 0 changed 1 tables 2 stale 1 problems 1")
	if _, err := store.Refresher.Refresh(t.Context(), nil, profile.RefreshOptions{}); err != nil || len(files(t, dir, "*")) > 0 {
		t.Errorf("without sources: %v, files %v", err, files(t, dir, "*"))
	}
}

func TestProfileSearchAndIntersect(t *testing.T) {
	store := open(t, t.TempDir())
	m := &memory{tables: map[string]string{"t": "id,,note\n7.0,,Order 7 (SKU-9)\n8,,order\n9,," + strings.Repeat("x", 3<<20)}}
	refresh(t, store, m, "read 1 changed 1 tables 1 stale 0 problems 0")
	table, err := store.Profile("s", "t")
	must(t, err)
	if table.ID.String() != "here/s/t" || table.Rows != 3 || len(table.Columns) != 2 || table.Columns[1].Distinct != 3 {
		t.Errorf("got %+v", table)
	}
	search(t, store, "+7", "t:id true", "t:note false")
	search(t, store, "ORDER", "t:note true")
	search(t, store, "sku-9", "t:note false")
	for column, want := range map[string]int{"id": 3, "note": 0, "gone": 0} {
		found := 0
		err := store.Index.Intersect(t.Context(), catalog.ColumnID{TableID: table.ID, Column: column}, table.Columns[0].Sample, func(int) { found++ })
		if found != want || errors.Is(err, profile.ErrUnknown) != (column == "gone") {
			t.Errorf("%s: found %d (%v)", column, found, err)
		}
	}
}

func TestDamagedAndForeignFilesAreReadAgain(t *testing.T) {
	dir := t.TempDir()
	m := &memory{tables: map[string]string{"t": "id\n1"}}
	other, err := profile.Open(dir, profile.Options{Key: values.KeyFrom([]byte("other"))})
	must(t, err)
	refresh(t, other, m, "read 1 changed 1 tables 1 stale 0 problems 0")
	refresh(t, open(t, dir), m, "read 1 changed 1 tables 1 stale 0 problems 0")
	edit(t, files(t, dir, "*")[0], func(data []byte) { data[len(data)-20]++ })
	refresh(t, open(t, dir), m, "read 1 changed 1 tables 1 stale 0 problems 0")
	edit(t, files(t, dir, "*")[0], func(data []byte) { data[33]++ })
	store := open(t, dir)
	if _, err := store.Index.Search(t.Context(), []uint64{1}); !errors.Is(err, datadir.ErrDamaged) || len(store.Refresher.Problems()) != 1 {
		t.Errorf("got %v and %v", err, store.Refresher.Problems())
	}
	must(t, os.WriteFile(filepath.Join(dir, "left.tmp"), nil, 0o600))
	refresh(t, open(t, dir), m, "read 1 changed 0 tables 1 stale 0 problems 0")
	if len(files(t, dir, "*")) != 1 {
		t.Errorf("got the files %v", files(t, dir, "*"))
	}

	edit(t, files(t, dir, "*")[0], func(data []byte) {
		data[8]++
		binary.LittleEndian.PutUint64(data[24:], xxh3.Hash(data[:24]))
	})
	must(t, os.WriteFile(filepath.Join(dir, "0.tmp"), nil, 0o600))
	if _, err := profile.Open(dir, profile.Options{}); !errors.Is(err, datadir.ErrNewer) || len(files(t, dir, "*")) != 2 {
		t.Errorf("a newer format: got %v and the files %v", err, files(t, dir, "*"))
	}
}

func TestSegmentsFollowTheTables(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	m := &memory{tables: map[string]string{}}
	fill := func(prefix string) {
		for i := range 300 {
			m.tables[fmt.Sprint("t", i)] = fmt.Sprintf("id,note\n%d,%s%d word", i, prefix, i)
		}
		refresh(t, store, m, "read 300 changed 300 tables 300 stale 0 problems 0")
	}
	fill("a")
	search(t, store, "a7", "t7:note false")
	built := files(t, dir, "*.postings")
	m.tables["t7"] = "id\n8"
	refresh(t, store, m, "read 1 changed 1 tables 300 stale 0 problems 0")
	store = open(t, dir)
	search(t, store, "a7")
	search(t, store, "8", "t7:id true", "t8:id true")
	if len(built) != 1 || !slices.Equal(built, files(t, dir, "*.postings")) {
		t.Fatalf("segments %v, then %v", built, files(t, dir, "*.postings"))
	}
	fill("b")
	must(t, store.Index.Build(t.Context()))
	rebuilt := files(t, dir, "*.postings")
	if len(rebuilt) != 1 || rebuilt[0] == built[0] {
		t.Fatalf("segments %v, then %v", built, rebuilt)
	}
	must(t, os.Truncate(rebuilt[0], 40))
	search(t, store, "b9", "t9:note false")
}

func TestReadsGoOnDuringRefreshes(t *testing.T) {
	store := open(t, t.TempDir())
	m := &memory{tables: map[string]string{"t": "id\nkept"}}
	refresh(t, store, m, "read 1 changed 1 tables 1 stale 0 problems 0")
	var reader sync.WaitGroup
	defer reader.Wait()
	reader.Go(func() {
		for range 300 {
			search(t, store, "kept", "t:id true")
		}
	})
	for i := range 30 {
		m.tables["t"] = fmt.Sprint("id\nkept\n", i)
		refresh(t, store, m, "read 1 changed 1 tables 1 stale 0 problems 0")
	}
}

func TestCancelledRefreshIsNoProblemOfTheSource(t *testing.T) {
	store := open(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	m := &memory{tables: map[string]string{"t": "id\n1"}, onScan: cancel}
	_, err := store.Refresher.Refresh(ctx, []profile.Source{{Name: "s", Source: m}}, profile.RefreshOptions{})
	if !errors.Is(err, context.Canceled) || len(store.Entries())+len(store.Refresher.Problems()) > 0 || store.Refresher.Progress().Running {
		t.Errorf("got %v, %v and %v", err, store.Entries(), store.Refresher.Problems())
	}
}
