// Package sourcetest is the conformance suite that every kind of source passes.
package sourcetest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"aurum/profile/source"
)

// Table is a table as text, in which an empty cell is null.
type Table struct {
	Columns []string
	Rows    [][]string
}

// Fixture is an empty source under test.
type Fixture struct {
	Source source.Source
	// Put creates or replaces a table, and returns the name under which it is listed.
	Put func(name string, table Table) string
	// Drop removes a table that Put made.
	Drop func(name string)
	// Unordered is set for a source that returns rows in no fixed order.
	Unordered bool
	// Schemaless says that only rows name the columns, so that a table without rows has none.
	Schemaless bool
	// PlainNames says that the format has only words for names, and no column without a value.
	PlainNames bool
}

// Run checks the contract of source.Source, with a new fixture for each case.
func Run(t *testing.T, newFixture func(*testing.T) Fixture) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, Fixture)
	}{
		{"returns what was stored", testRoundTrip},
		{"shows change in the version", testVersion},
		{"stops when told to", testStop},
		{"reads on after a table is dropped", testDropped},
	} {
		t.Run(test.name, func(t *testing.T) {
			fixture := newFixture(t)
			test.run(t, fixture)
			if err := fixture.Source.Close(); err != nil {
				t.Errorf("Close: %v", err)
			}
		})
	}
}

func numbered(rows int) Table {
	table := Table{Columns: []string{"id", "label"}}
	for i := range rows {
		table.Rows = append(table.Rows, []string{fmt.Sprint(i), fmt.Sprint("label ", i%97)})
	}
	return table
}

func testRoundTrip(t *testing.T, f Fixture) {
	want := map[string]Table{}
	for name, table := range map[string]Table{
		"no rows":       numbered(0),
		"many batches":  numbered(source.BatchCells + 1),
		"large cell":    {[]string{"id", "body"}, [][]string{{"1", strings.Repeat("x", 3<<20)}, {"2", "y"}}},
		"it's #1 (50%)": {[]string{"rate(%)", `say "hi"`, "a.b", "größe"}, [][]string{{"007", "", "a,b;c", "two\nlines"}, {"90000000000000000001", `"`, "東京", ""}}},
	} {
		if f.Schemaless && len(table.Rows) == 0 {
			table.Columns = nil
		}
		if f.PlainNames && len(table.Columns) > 2 {
			table.Columns, table.Rows[0][1] = []string{"rate", "say", "a.b", "size"}, "x"
		}
		want[f.Put(name, table)] = table
	}
	listed := List(t, f.Source)
	if got, want := slices.Sorted(maps.Keys(listed)), slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
		t.Fatalf("listed %q, want %q", got, want)
	}
	var scans sync.WaitGroup
	for name, table := range want {
		scans.Go(func() {
			got, _, err := Read(t.Context(), f.Source, listed[name])
			if f.Unordered {
				slices.SortFunc(got.Rows, slices.Compare)
				slices.SortFunc(table.Rows, slices.Compare)
			}
			if err != nil || !slices.Equal(got.Columns, table.Columns) || !slices.EqualFunc(got.Rows, table.Rows, slices.Equal) {
				t.Errorf("%s differs: columns %q, %d rows, error %v", name, got.Columns, len(got.Rows), err)
			}
		})
	}
	scans.Wait()
}

func testVersion(t *testing.T, f Fixture) {
	name := f.Put("orders", numbered(3))
	before := List(t, f.Source)[name]
	if _, _, err := Read(t.Context(), f.Source, before); err != nil {
		t.Fatal(err)
	}
	if again := List(t, f.Source)[name]; again != before {
		t.Errorf("reading changed %v to %v", before, again)
	}
	f.Put("orders", numbered(4))
	if after := List(t, f.Source)[name]; after.Version != "" && after.Version == before.Version {
		t.Errorf("the version stayed %q after a change", after.Version)
	}
}

func testStop(t *testing.T, f Fixture) {
	name := f.Put("orders", numbered(2*source.BatchCells))
	table := List(t, f.Source)[name]
	refusal, calls := errors.New("enough"), 0
	_, err := f.Source.Scan(t.Context(), table, source.ScanOptions{}, func(*source.Batch) error { calls++; return refusal })
	if !errors.Is(err, refusal) || calls != 1 {
		t.Errorf("after Emit failed: %d calls, error %v", calls, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls = 0
	_, err = f.Source.Scan(ctx, table, source.ScanOptions{}, func(*source.Batch) error { calls++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("after cancelling: %d calls, error %v", calls, err)
	}
	if _, err := f.Source.List(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled List returned %v", err)
	}
}

func testDropped(t *testing.T, f Fixture) {
	gone, kept := f.Put("gone", numbered(3)), f.Put("kept", numbered(3))
	listed := List(t, f.Source)
	f.Drop("gone")
	if _, _, err := Read(t.Context(), f.Source, listed[gone]); err == nil {
		t.Error("a dropped table was read")
	}
	if got, _, err := Read(t.Context(), f.Source, listed[kept]); err != nil || len(got.Rows) != 3 {
		t.Errorf("the other table has %d rows, error %v", len(got.Rows), err)
	}
	if _, still := List(t, f.Source)[gone]; still {
		t.Error("a dropped table is listed")
	}
}
