package postgres

import (
	"context"
	"errors"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/internal/relational/relationaltest"
	"aurum/profile/source/quote"
	"aurum/profile/source/sourcetest"
)

func administer(t testing.TB, address string) func(string) string {
	conn, err := pgconn.Connect(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return func(statement string) string {
		t.Helper()
		results, err := conn.Exec(context.Background(), statement).ReadAll()
		if err == nil { // write counters would otherwise show up to ten seconds later
			err = conn.Exec(context.Background(), "SELECT pg_stat_force_next_flush()").Close()
		}
		if err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
		if len(results) == 0 || len(results[0].Rows) == 0 {
			return ""
		}
		return string(results[0].Rows[0][0])
	}
}

// newServer makes a database whose defaults would spell values wrongly, and a role of the same name.
func newServer(t *testing.T) relationaltest.Server {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_POSTGRES"))
	if err != nil {
		t.Fatal(err)
	}
	name, root := relationaltest.UniqueName(), administer(t, address.String())
	root("CREATE DATABASE " + name + " ENCODING 'UTF8' TEMPLATE template0")
	root("CREATE ROLE " + name + " LOGIN PASSWORD 'p@ss/word'")
	root("ALTER DATABASE " + name + " SET DateStyle = German; ALTER DATABASE " + name + " SET TimeZone = 'Asia/Tokyo'")
	t.Cleanup(func() { root("DROP DATABASE " + name + " WITH (FORCE)"); root("DROP ROLE " + name) })
	address.Path = "/" + name
	exec := administer(t, address.String())
	exec("SET lock_timeout = '2s'")
	const ours = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'aurum'"
	return relationaltest.Server{
		T: t, URL: *address, Open: Open, Exec: exec, Prefix: "public.", TextType: "text", Sleep: "pg_sleep(60)::text",
		Connections: ours, Running: ours + " AND wait_event = 'PgSleep'", Lock: "BEGIN; LOCK orders", Unlock: "ROLLBACK",
	}
}

func TestSuite(t *testing.T) { relationaltest.Run(t, newServer) }

func TestValues(t *testing.T) {
	s := newServer(t)
	s.Exec("CREATE TYPE mood AS ENUM ('calm', 'glad'); CREATE DOMAIN flag AS bool; CREATE DOMAIN flags AS flag[]; CREATE TYPE pair AS (a int, b text)")
	var values []relationaltest.Value
	for hint, cases := range map[source.Hint][][3]string{
		source.HintNone: {
			{"bool", "f", "false"}, {"flags", "{t,f}", "true|false"}, {"timestamp", "infinity", "infinity"},
			{"timestamp", "2024-01-31 13:05:00.5", "2024-01-31T13:05:00.5"}, {"timestamptz", "2024-01-31 13:05+02", "2024-01-31T11:05:00Z"},
		},
		source.HintText: {
			{"json", `{"a": 1}`, `{"a": 1}`}, {"jsonb", `[1]`, `[1]`}, {"mood", "glad", "glad"}, {"mood[]", "{calm,glad}", "calm|glad"},
			{"text[]", `{NULL,"a,b","NULL","","q\"\\",z}`, `a,b|NULL|q"\|z`}, {"text[]", "{}", ""},
			{"char(5)", "ab", "ab"}, {"name", "ab", "ab"}, {"date", "2024-01-31", "2024-01-31"}, {"time", "13:05", "13:05:00"},
			{"interval", "26 hours", "26:00:00"}, {"bit(4)", "0101", "0101"}, {"point", "(1,2)", "(1,2)"}, {"pair", "(1,x)", "(1,x)"},
			{"box[]", "{(1,1),(0,0);(2,2),(0,0)}", "(1,1),(0,0)|(2,2),(0,0)"}, {"int4range", "[1,3)", "[1,3)"}, {"xml", "<a/>", "<a/>"},
			{"uuid", "A0EEBC999C0B4EF8BB6D6BB9BD380A11", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		},
		source.HintNumber: {
			{"money", "1234.5", "1234.50"}, {"money[]", "{1,2}", "1.00|2.00"}, {"real", "0.1", "0.1"}, {"float8", "NaN", "NaN"},
			{"numeric", "90000000000000000001", "90000000000000000001"}, {"int[]", "[0:1][1:2]={{1,2},{NULL,4}}", "1|2|4"},
		},
		source.HintBinary: {{"bytea", `\x00ff`, "\x00\xff"}, {"bytea[]", `{"\\x","\\x01","\\x02"}`, "\x01|\x02"}},
	} {
		for _, c := range cases {
			values = append(values, relationaltest.Value{Type: c[0], Literal: quote.Text(c[1]), Want: c[2], Hint: hint})
		}
	}
	s.CheckValues(values)
}

func TestCatalog(t *testing.T) {
	s := newServer(t)
	s.Exec(`CREATE SCHEMA a; CREATE SCHEMA "a.b"; CREATE TABLE a."b.c" AS SELECT 1 AS n; CREATE TABLE "a.b".c AS SELECT 2 AS n;
		CREATE TABLE sales (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF sales FOR VALUES FROM (0) TO (10);
		CREATE TABLE high PARTITION OF sales DEFAULT; INSERT INTO sales VALUES (1), (11);
		CREATE TABLE refunds (sale int REFERENCES sales); CREATE MATERIALIZED VIEW total AS SELECT sum(id) FROM sales;
		CREATE TEMP TABLE scratch (n int); CREATE TABLE bare ();
		COMMENT ON TABLE sales IS 'All sales'; COMMENT ON COLUMN sales.id IS 'Receipt'`)
	src := s.Source(config.Source{})
	want := map[string][][]string{`a."b.c"`: {{"1"}}, `"a.b".c`: {{"2"}}, "public.sales": {{"1"}, {"11"}}, "public.total": {{"12"}}, "public.refunds": nil, "public.bare": nil}
	var names []string
	for name := range want {
		names = append(names, name)
		if rows, _ := relationaltest.Read(t, src, name); !reflect.DeepEqual(rows, want[name]) {
			t.Errorf("%s: got %v", name, rows)
		}
	}
	relationaltest.WantTables(t, src, names...)
	if _, schema := relationaltest.Read(t, src, "public.sales"); schema.Comment != "All sales" || schema.Columns[0].Comment != "Receipt" {
		t.Errorf("got %+v", schema)
	}
	if _, schema := relationaltest.Read(t, src, "public.refunds"); len(schema.ForeignKeys) != 1 || schema.ForeignKeys[0].Parent != "public.sales" {
		t.Errorf("got %+v", schema.ForeignKeys)
	}
	seen := map[string]bool{"": true}
	for _, change := range []string{
		"SELECT 1", "UPDATE sales SET id = 12 WHERE id = 11", "DELETE FROM low", "TRUNCATE sales CASCADE",
		"ALTER TABLE sales RENAME id TO receipt", "COMMENT ON TABLE sales IS 'Some'", "ALTER TABLE sales DETACH PARTITION low",
	} {
		s.Exec(change)
		version := sourcetest.List(t, src)["public.sales"].Version
		if seen[version] {
			t.Errorf("no new version after %s", change)
		}
		seen[version] = true
	}
}

func TestOnlyIndexesThatHoldForAllRowsAreKeys(t *testing.T) {
	s := newServer(t)
	s.Exec(`CREATE TABLE t (a int, b int, c text, d int); INSERT INTO t VALUES (1, 1, 'x', 1), (2, 1, 'y', 1);
		CREATE UNIQUE INDEX ON t (b) WHERE a > 1; CREATE UNIQUE INDEX ON t (b, lower(c));
		CREATE TABLE parted (n int) PARTITION BY RANGE (n); CREATE TABLE rest PARTITION OF parted DEFAULT;
		CREATE UNIQUE INDEX unfinished ON ONLY parted (n)`)
	src := s.Source(config.Source{})
	before := sourcetest.List(t, src)["public.t"].Version
	s.Exec("CREATE UNIQUE INDEX ON t (a) INCLUDE (d)")
	if sourcetest.List(t, src)["public.t"].Version == before {
		t.Error("a new unique index gives no new version")
	}
	for name, want := range map[string][][]string{"public.t": {{"a"}}, "public.parted": nil} {
		if _, schema := relationaltest.Read(t, src, name); !reflect.DeepEqual(schema.UniqueKeys, want) {
			t.Errorf("%s: got %v", name, schema.UniqueKeys)
		}
	}
}

func TestPrivileges(t *testing.T) {
	s := newServer(t)
	role := s.URL.Path[1:]
	s.Exec(`CREATE TABLE closed (n int); CREATE SCHEMA private; CREATE TABLE private.t (n int);
		CREATE TABLE staff AS SELECT 1 AS id, 2 AS salary; GRANT SELECT (id) ON staff TO ` + role)
	src := s.Source(config.Source{URL: s.As(role, "p@ss/word")})
	relationaltest.WantTables(t, src, "public.closed", "private.t", "public.staff")
	for _, name := range []string{"public.closed", "private.t"} {
		if _, _, err := sourcetest.Read(t.Context(), src, source.Table{Name: name}); !errors.Is(err, errDenied) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if rows, schema := relationaltest.Read(t, src, "public.staff"); !reflect.DeepEqual(rows, [][]string{{"1"}}) || len(schema.Warnings) != 1 {
		t.Errorf("got %v, %+v", rows, schema)
	}
}

func TestViewsNeitherWriteNorLeakCells(t *testing.T) {
	s := newServer(t)
	s.Exec(`CREATE SEQUENCE n; CREATE VIEW writer AS SELECT nextval('n');
		CREATE TABLE t AS SELECT 'confidential' AS word; CREATE VIEW broken AS SELECT word::int FROM t`)
	src := s.Source(config.Source{Views: true})
	if _, _, err := sourcetest.Read(t.Context(), src, source.Table{Name: "public.writer"}); !errors.Is(err, relational.ErrWrites) {
		t.Errorf("got %v", err)
	}
	_, _, err := sourcetest.Read(t.Context(), src, source.Table{Name: "public.broken"})
	if err == nil || strings.Contains(err.Error(), "confidential") || !strings.Contains(err.Error(), "22P02") {
		t.Errorf("got %v", err)
	}
}

func FuzzArraySplitter(f *testing.F) {
	f.Add(`a"b\`, "{NULL}")
	f.Fuzz(func(t *testing.T, first, second string) {
		split, escape := arraySplitter(','), strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
		split([]byte(first), func([]byte) {})
		var got []string
		split([]byte(`{"`+escape(first)+`",NULL,"`+escape(second)+`"}`), func(item []byte) { got = append(got, string(item)) })
		if !reflect.DeepEqual(got, []string{first, second}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestAParentIsReadWithoutItsChildren(t *testing.T) {
	s := newServer(t)
	s.Exec(`CREATE TABLE hr AS SELECT n AS id FROM generate_series(1, 30000) n; CREATE TABLE hr_exec () INHERITS (hr);
		INSERT INTO hr_exec SELECT -n FROM generate_series(1, 30000) n`)
	src := s.Source(config.Source{})
	parent := sourcetest.List(t, src)["public.hr"]
	ofChild := func(row []string) bool { return row[0][0] == '-' }
	if rows, schema := relationaltest.Read(t, src, parent.Name); len(rows) != 30000 || slices.ContainsFunc(rows, ofChild) || !schema.Inherited {
		t.Errorf("a scan has %d rows, and %+v", len(rows), schema)
	}
	drawn, sample, err := sourcetest.Draw(t.Context(), src, parent, source.SampleOptions{Rows: 500, KnownRows: 30000})
	if err != nil || slices.ContainsFunc(drawn.Rows, ofChild) || sample.TableRows > 40000 {
		t.Errorf("a sample counts %d rows: %v", sample.TableRows, err)
	}
	selection := source.Selection{Columns: []string{"id"}, Filters: []source.Filter{{Column: "id", Op: source.Less, Value: int64(0)}}}
	if err := source.Select(t.Context(), src, parent, selection, func(*source.Batch) error { return errors.New("it has the child's rows") }); err != nil {
		t.Errorf("a selection: %v", err)
	}
	s.Exec("DELETE FROM hr_exec")
	if now := sourcetest.List(t, src)[parent.Name]; now != parent {
		t.Errorf("a change of the child changed %+v to %+v", parent, now)
	}
}

func TestPartitionsAndFieldsAreNamed(t *testing.T) {
	s := newServer(t)
	s.Exec(`CREATE TYPE visit AS (diagnosis text); CREATE TABLE sales (id int, last visit) PARTITION BY RANGE (id);
		CREATE TABLE low PARTITION OF sales FOR VALUES FROM (0) TO (10) PARTITION BY RANGE (id); CREATE TABLE lowest PARTITION OF low DEFAULT;
		CREATE TABLE high PARTITION OF sales DEFAULT; INSERT INTO sales VALUES (1), (11)`)
	_, schema := relationaltest.Read(t, s.Source(config.Source{}), "public.sales")
	if !slices.Equal(schema.Partitions, []string{"public.high", "public.low", "public.lowest"}) || schema.Inherited ||
		!slices.Equal(schema.Columns[1].Provenance.Fields, []string{"last.diagnosis"}) {
		t.Errorf("got %+v", schema)
	}
	narrowed := s.Source(config.Source{Exclude: []string{"public.low"}})
	rows, schema := relationaltest.Read(t, narrowed, "public.sales")
	if !reflect.DeepEqual(rows, [][]string{{"11", ""}}) || !slices.Equal(schema.Partitions, []string{"public.high"}) {
		t.Errorf("without a partition: %v, %+v", rows, schema)
	}
	sourcetest.WantNoSample(t, narrowed, "public.sales", 2)
}
