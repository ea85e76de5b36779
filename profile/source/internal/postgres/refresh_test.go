package postgres

import (
	"fmt"
	"strconv"
	"testing"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational/relationaltest"
	"aurum/profile/source/sourcetest"
	"aurum/profile/values"
)

const largeRows = 200_000

// reads is what the server says was read of the table "large".
type reads struct{ rows, pages float64 }

func newLargeServer(t *testing.T) relationaltest.Server {
	s := newServer(t)
	s.Exec(fmt.Sprintf(`CREATE UNLOGGED TABLE large WITH (autovacuum_enabled = off) AS
		SELECT n AS id, md5(n::text) AS code, n %% 1000 AS amount FROM generate_series(1, %d) n`, largeRows))
	return s
}

func number(s relationaltest.Server, query string) float64 {
	s.T.Helper()
	n, err := strconv.ParseFloat(s.Exec(query), 64)
	if err != nil {
		s.T.Fatal(err)
	}
	return n
}

// measure returns the share of the table that work read. A session publishes its counters when it ends.
func measure(s relationaltest.Server, work func(source.Source)) reads {
	counters := func() reads {
		return reads{
			number(s, "SELECT seq_tup_read + coalesce(idx_tup_fetch, 0) FROM pg_stat_user_tables WHERE relname = 'large'"),
			number(s, "SELECT heap_blks_read + heap_blks_hit FROM pg_statio_user_tables WHERE relname = 'large'"),
		}
	}
	size := reads{number(s, "SELECT count(*) FROM large"), number(s, "SELECT pg_relation_size('large') / current_setting('block_size')::int")}
	before, src := counters(), s.Source(config.Source{})
	work(src)
	if err := src.Close(); err != nil {
		s.T.Fatal(err)
	}
	s.Await(s.Connections, "0")
	after := counters()
	return reads{(after.rows - before.rows) / size.rows, (after.pages - before.pages) / size.pages}
}

func TestTheServerConfirmsThatASampleReadsLittle(t *testing.T) {
	s := newLargeServer(t)
	read := measure(s, func(src source.Source) {
		options := source.SampleOptions{Rows: largeRows / 100, KnownRows: largeRows}
		if _, _, err := sourcetest.Draw(t.Context(), src, source.Table{Name: "public.large"}, options); err != nil {
			t.Fatal(err)
		}
	})
	if t.Logf("read %+v", read); min(read.rows, read.pages) < 0.009 || max(read.rows, read.pages) > 0.02 {
		t.Error("want between 1% and 2%")
	}
}

func TestTheServerConfirmsThatARefreshDecidesOnLittle(t *testing.T) {
	s := newLargeServer(t)
	store, err := profile.Open(t.TempDir(), profile.Options{Site: "here", Key: values.DefaultKey()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	refresh := func() (change profile.Change, read reads) {
		read = measure(s, func(src source.Source) {
			changes, err := store.Refresher.Refresh(t.Context(), []profile.Source{{Name: "db", Source: src}}, profile.RefreshOptions{Threshold: 0.1})
			if err != nil || len(changes) != 1 {
				t.Fatalf("got %+v, %v", changes, err)
			}
			change = changes[0]
		})
		return change, read
	}
	refresh()
	if change, read := refresh(); change.Changed || read != (reads{}) {
		t.Errorf("with no write: %+v, read %+v", change, read)
	}
	for _, step := range []struct {
		name, statement string
		changed         bool
	}{
		{"a small update", "UPDATE large SET code = md5(code) WHERE id % 1000 = 0", false},
		{"an append", "INSERT INTO large SELECT n, md5(n::text), n % 1000 FROM generate_series(200001, 226000) n", true},
		{"an update at the end", "UPDATE large SET code = md5(code) WHERE id > 196000", true},
		{"an update all over", "UPDATE large SET code = md5(code) WHERE id % 7 = 0", true},
		{"a delete at the end", "DELETE FROM large WHERE id > 196000", true},
		{"a delete all over", "DELETE FROM large WHERE id % 8 = 0", true},
		{"a small delete", "DELETE FROM large WHERE id % 1000 = 1", false},
	} {
		s.Exec(step.statement)
		change, read := refresh()
		if step.changed { // the rest is what deciding took
			read = reads{read.rows - 1, read.pages - 1}
		}
		t.Logf("%s: %+v, deciding read %.2f%% of the rows and %.2f%% of the pages", step.name, change, 100*read.rows, 100*read.pages)
		if change.Changed != step.changed || read.pages < 0 || max(read.rows, read.pages) > 0.02 {
			t.Errorf("%s: want changed to be %v, for at most 2%%", step.name, step.changed)
		}
	}
}
