package postgres

import (
	"context"
	"io"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational/relationaltest"
	"aurum/profile/source/sourcetest"
)

// BenchmarkScan compares a scan with the least that reading a table can cost.
func BenchmarkScan(b *testing.B) {
	address, name := sourcetest.Server(b, "AURUM_TEST_POSTGRES"), relationaltest.UniqueName()
	exec := administer(b, address)
	exec("CREATE UNLOGGED TABLE " + name + ` AS SELECT n, md5(n::text), n / 7.0 AS share, n % 2 = 0 AS even,
		now() + n * interval '1s' AS at FROM generate_series(1, 200000) n`)
	defer exec("DROP TABLE " + name)
	b.Run("copy", func(b *testing.B) {
		conn, err := pgconn.Connect(b.Context(), address)
		if err != nil {
			b.Fatal(err)
		}
		defer func() { _ = conn.Close(context.Background()) }()
		for b.Loop() {
			if _, err := conn.CopyTo(b.Context(), io.Discard, "COPY "+name+" TO STDOUT"); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("scan", func(b *testing.B) {
		src, _ := Open(config.Source{URL: address})
		defer func() { _ = src.Close() }()
		discard := func(batch *source.Batch) error { batch.Release(); return nil }
		for b.Loop() {
			if _, err := src.Scan(b.Context(), source.Table{Name: "public." + name}, source.ScanOptions{}, discard); err != nil {
				b.Fatal(err)
			}
		}
	})
}
