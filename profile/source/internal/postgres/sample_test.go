package postgres

import (
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/sourcetest"
)

const typedRows = `SELECT n AS id, n % 2 = 0 AS number, (n / 7.0)::money AS page, ARRAY[n, 1] AS list, 'x'::char(3) AS stored,
	to_timestamp(n) AS random, int4send(n) AS raw FROM generate_series(1, 30000) n`

func TestSample(t *testing.T) {
	s := newServer(t)
	role := s.URL.Path[1:]
	s.Exec("CREATE TABLE page AS " + typedRows)
	s.Exec(`CREATE TABLE parted (LIKE page) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (25000);
		CREATE TABLE high PARTITION OF parted DEFAULT; INSERT INTO parted TABLE page; CREATE VIEW seen AS TABLE page; CREATE TABLE bare (n int);
		GRANT SELECT (id, raw) ON page TO ` + role)
	src := s.Source(config.Source{Views: true})
	sourcetest.CheckSampler(t, src, "public.page", 0)
	sourcetest.CheckSampler(t, src, "public.parted", 0)
	sourcetest.CheckSampler(t, s.Source(config.Source{URL: s.As(role, "p@ss/word")}), "public.page", 0)
	sourcetest.WantNoSample(t, src, "public.seen", 30000)
	drawn, sample, err := sourcetest.Draw(t.Context(), src, source.Table{Name: "public.bare"}, source.SampleOptions{Rows: 10, KnownRows: 1000})
	if err != nil || len(drawn.Rows) != 0 || sample.TableRows != 0 || sample.Estimated {
		t.Errorf("an empty table gave %+v, %v", sample, err)
	}

	s.Exec("SELECT pg_stat_reset()")
	sourcetest.CheckSampler(t, src, "public.page", 0.05)
}

func TestSampleCountsOnlyWhatRowSecurityShows(t *testing.T) {
	s := newServer(t)
	role := s.URL.Path[1:]
	s.Exec("CREATE TABLE staff AS " + typedRows)
	s.Exec("ALTER TABLE staff ENABLE ROW LEVEL SECURITY; CREATE POLICY most ON staff USING (id % 5 > 0); GRANT SELECT ON staff TO " + role)
	sourcetest.CheckSampler(t, s.Source(config.Source{URL: s.As(role, "p@ss/word")}), "public.staff", 0.05)
}
