package profile_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/source"
	"aurum/profile/source/registry"
)

const stockRows = profile.MinSampledRows

// stock is a profiled SQLite table, large enough to be sampled, whose columns need every kind of normalising.
type stock struct {
	source.Source
	t       *testing.T
	conn    *sqlite3.Conn
	dir     string
	store   *profile.Store
	options profile.RefreshOptions
	scans   int
	distort func(*source.Sample) error
}

func newStock(t *testing.T) *stock {
	folder := t.TempDir()
	conn, err := sqlite3.Open(filepath.Join(folder, "stock.db"))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	opened, err := registry.Open(config.Source{Path: folder}, registry.Options{})
	must(t, err)
	s := &stock{Source: opened, t: t, conn: conn, dir: t.TempDir()}
	s.store, s.options.Threshold = open(t, s.dir), 0.1
	s.exec(fmt.Sprintf(`PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; CREATE TABLE other (n);
		CREATE TABLE t (code, price, day, paid, country, photo, remark, parent REFERENCES other (n));
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO t SELECT ' Code ' || i, iif(i = 1, '1,5', i %% 900 + 1 || ',250'), iif(i = 1, '31/01/2020', i %% 12 + 1 || '/03/2020'),
			iif(i = 1, 'Yes', 'No'), iif(i %% 3, 'NA', iif(i %% 2, 'DE', 'FR')), CAST('A' || i %% 50 AS BLOB),
			CASE i %% 4 WHEN 0 THEN NULL WHEN 1 THEN 'NA' ELSE 'remark' END, 1 FROM n`, stockRows))
	s.refresh()
	return s
}

func (s *stock) exec(sql string) { must(s.t, s.conn.Exec(sql)) }

func (s *stock) Scan(ctx context.Context, table source.Table, options source.ScanOptions, emit source.Emit) (source.Schema, error) {
	if table.Name == "stock.db#t" {
		s.scans++
	}
	return s.Source.Scan(ctx, table, options, emit)
}

func (s *stock) Sample(ctx context.Context, table source.Table, options source.SampleOptions, emit source.Emit) (source.Sample, error) {
	sample, err := s.Source.(source.Sampler).Sample(ctx, table, options, emit)
	if err == nil && s.distort != nil {
		err = s.distort(&sample)
	}
	return sample, err
}

// refresh says how the large table was treated: left, sampled or read.
func (s *stock) refresh() string {
	s.t.Helper()
	s.scans = 0
	changes, err := s.store.Refresher.Refresh(s.t.Context(), []profile.Source{{Name: "s", Source: s}}, s.options)
	must(s.t, err)
	if small, large := changes[0], changes[1]; small.RowsSampled > 0 || large.RowsSampled > stockRows/50 || len(s.store.Refresher.Last().Failures) > 0 {
		s.t.Fatalf("got %+v, %v", changes, s.store.Refresher.Last().Failures)
	}
	switch {
	case s.scans > 0:
		return "read"
	case changes[1].RowsSampled > 0:
		return "sampled"
	}
	return "left"
}

func (s *stock) expect(sql, want string) {
	s.t.Helper()
	if sql != "" {
		s.exec(sql)
	}
	if got := s.refresh(); got != want {
		s.t.Fatalf("after %q the table was %s, not %s", sql, got, want)
	}
}

const touch = "INSERT INTO other VALUES (1)"

func TestChangesAboveTheThresholdAreFound(t *testing.T) {
	for name, sql := range map[string]string{
		"append of known values": "INSERT INTO t SELECT * FROM t LIMIT 1010",
		"delete at the end":      "DELETE FROM t WHERE rowid > 8990",
		"delete throughout":      "DELETE FROM t WHERE rowid % 9 = 0",
		"delete of all":          "DELETE FROM t",
		"update at the end":      "UPDATE t SET code = code || 'x' WHERE rowid > 8990",
		"update throughout":      "UPDATE t SET code = code || 'x' WHERE rowid % 9 = 0",
		"one new value":          "UPDATE t SET paid = 'maybe' WHERE rowid % 9 = 0",
		"updates of 3 columns":   "UPDATE t SET code = iif(rowid % 27, code, 'x'), price = iif(rowid % 27 = 9, 'x', price), day = iif(rowid % 27 = 18, 'x', day)",
		"deletes and updates":    "DELETE FROM t WHERE rowid <= 800; UPDATE t SET code = 'x' WHERE rowid > 9700",
		"sliding window":         "INSERT INTO t (code) SELECT 'x' || rowid FROM t LIMIT 1010; DELETE FROM t WHERE rowid <= 1010",
		"first nulls":            "UPDATE t SET code = NULL WHERE rowid % 9 = 0",
		"more nulls":             "UPDATE t SET remark = NULL WHERE rowid % 4 = 2",
		"fewer nulls":            "UPDATE t SET remark = 'remark' WHERE rowid % 4 = 0",
		"added column":           "ALTER TABLE t ADD COLUMN extra",
		"dropped column":         "ALTER TABLE t DROP COLUMN photo",
		"renamed column":         "ALTER TABLE t RENAME COLUMN day TO sold",
		"dropped parent":         "DROP TABLE other; CREATE TABLE another (n)",
	} {
		t.Run(name, func(t *testing.T) {
			s := newStock(t)
			s.expect(sql, "read")
			s.expect("", "left")
		})
	}
}

func TestAnUnchangedTableIsSampledOnceAVersion(t *testing.T) {
	s := newStock(t)
	s.expect("", "left")
	for range 10 {
		s.expect(touch, "sampled")
		s.expect("", "left")
	}
	must(t, s.store.Close())
	s.store = open(t, s.dir)
	s.expect("", "sampled")
	s.expect("", "left")
}

func TestSmallDriftAddsUp(t *testing.T) {
	s := newStock(t)
	const grow = "INSERT INTO t SELECT * FROM t LIMIT 260"
	for _, want := range []string{"sampled", "sampled", "sampled", "read", "sampled"} {
		s.expect(grow, want)
	}
	for step := 0; ; step++ {
		s.exec(fmt.Sprintf("UPDATE t SET code = 'x' WHERE rowid %% 100 = %d", step))
		if s.refresh() == "read" {
			break
		}
		if step == 9 {
			t.Fatal("ten changes of 1% went unseen")
		}
	}
}

func TestWhatOverridesASample(t *testing.T) {
	s := newStock(t)
	s.expect(touch, "sampled")
	s.options.Threshold = 0.01 // too fine for a sample of this size
	s.expect("", "read")
	s.options = profile.RefreshOptions{Threshold: 0.1, MaxAge: time.Hour}
	s.expect("", "left")
	s.options.MaxAge = time.Nanosecond
	s.expect("", "read")
	s.options = profile.RefreshOptions{Threshold: 0.1, Full: true}
	s.expect("", "read")
	s.options.Full = false
	for _, s.distort = range []func(*source.Sample) error{
		func(*source.Sample) error { return source.ErrNoSample },
		func(sample *source.Sample) error { sample.TableRows = -1; return nil },
		func(sample *source.Sample) error {
			sample.TableRows, sample.Estimated = stockRows*106/100, true
			return nil
		},
	} {
		s.expect(touch, "read")
	}
}
