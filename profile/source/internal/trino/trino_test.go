package trino

import (
	"context"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/internal/relational/relationaltest"
	"aurum/profile/source/quote"
	"aurum/profile/source/sourcetest"
)

// newServer makes a schema in the memory catalog.
func newServer(t *testing.T) relationaltest.Server {
	address, err := url.Parse(sourcetest.Server(t, "AURUM_TEST_TRINO"))
	if err != nil {
		t.Fatal(err)
	}
	name := relationaltest.UniqueName()
	address.Path = "/memory/" + name
	at, err := parseTarget(address.String())
	if err != nil {
		t.Fatal(err)
	}
	admin, err := connect(at, config.Source{}, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(admin.Close)
	db := admin.(*session).db
	db.SetMaxOpenConns(1)
	conn, err := db.Conn(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	exec := func(statement string) (first string) {
		t.Helper()
		if strings.HasPrefix(statement, "SELECT") {
			err = conn.QueryRowContext(t.Context(), statement).Scan(&first)
		} else {
			_, err = conn.ExecContext(t.Context(), statement)
		}
		if err != nil {
			t.Fatalf("%.200s: %.500v", statement, err)
		}
		return first
	}
	exec("CREATE SCHEMA memory." + name)
	exec("USE memory." + name)
	return relationaltest.Server{T: t, URL: *address, Open: Open, Exec: exec, Prefix: name + ".", TextType: "varchar"}
}

func TestTrinoConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		s := newServer(t)
		fixture := s.Fixture()
		fixture.Unordered = true
		// Long VALUES lists take the planner minutes, so the rows travel as one text.
		put := fixture.Put
		fixture.Put = func(name string, table sourcetest.Table) string {
			var rows, cells []string
			for _, row := range table.Rows {
				rows = append(rows, strings.Join(row, "|"))
			}
			for i := range table.Columns {
				cells = append(cells, "split_part(line, '|', "+string(rune('1'+i))+")")
			}
			listed := put(name, sourcetest.Table{Columns: table.Columns})
			if len(rows) > 0 {
				s.Exec("INSERT INTO " + quote.Name(name) + " SELECT " + strings.Join(cells, ", ") +
					" FROM UNNEST(split(" + quote.Text(strings.Join(rows, "~")) + ", '~')) AS lines(line)")
			}
			return listed
		}
		return fixture
	})
}

func TestTrinoValues(t *testing.T) {
	var values []relationaltest.Value
	for hint, cases := range map[source.Hint][][3]string{
		source.HintNone: {
			{"timestamp(0)", "TIMESTAMP '2024-01-31 13:05:00'", "2024-01-31T13:05:00"},
			{"timestamp(0) with time zone", "TIMESTAMP '2024-01-31 13:05:00 +02:00'", "2024-01-31T11:05:00Z"},
		},
		source.HintText: {
			{"boolean", "true", "true"}, {"date", "DATE '2024-01-31'", "2024-01-31"}, {"time(0)", "TIME '13:05:00'", "13:05:00"},
			{"char(4)", "'ab'", "ab"}, {"json", "JSON '[1]'", "[1]"},
			{"array(varchar)", `ARRAY[NULL, 'a"', 'b']`, `a"|b`}, {"map(varchar, integer)", "MAP(ARRAY['k'], ARRAY[1])", `{"k":1}`},
			{"array(row(a bigint))", "ARRAY[ROW(9007199254740993)]", `{"a":9007199254740993}`},
			{"uuid", "UUID 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		},
		source.HintNumber: {
			{"real", "REAL '0.1'", "0.1"}, {"double", "123456789.25e0", "123456789.25"}, {"double", "nan()", "NaN"},
			{"decimal(30)", "DECIMAL '90000000000000000001'", "90000000000000000001"}, {"array(array(integer))", "ARRAY[ARRAY[1, 2], ARRAY[3]]", "1|2|3"},
		},
		source.HintBinary: {{"varbinary", "X'00ff'", "\x00\xff"}},
	} {
		for _, c := range cases {
			values = append(values, relationaltest.Value{Type: c[0], Literal: c[1], Want: c[2], Hint: hint})
		}
	}
	newServer(t).CheckValues(values)
}

func TestTrinoCatalog(t *testing.T) {
	s := newServer(t)
	s.Exec("CREATE TABLE sales (id integer COMMENT 'Receipt') COMMENT 'All sales'")
	s.Exec("CREATE VIEW recent AS SELECT id FROM sales")
	relationaltest.WantTables(t, s.Source(config.Source{Views: true}), s.Prefix+"sales", s.Prefix+"recent")
	src := s.Source(config.Source{})
	relationaltest.WantTables(t, src, s.Prefix+"sales")
	if _, schema := relationaltest.Read(t, src, s.Prefix+"sales"); schema.Comment != "All sales" || schema.Columns[0].Comment != "Receipt" {
		t.Errorf("got %+v", schema)
	}
	for path, want := range map[string]error{"/absent": errNoCatalog, "/memory/absent": errNoSchema} {
		s.URL.Path = path
		if _, err := s.Source(config.Source{}).List(t.Context()); !errors.Is(err, want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	s.URL.Path = "/tpch"
	if rows, _ := relationaltest.Read(t, s.Source(config.Source{}), "tiny.nation"); !slices.ContainsFunc(rows, func(row []string) bool { return row[1] == "PERU" }) {
		t.Errorf("got %v", rows)
	}
}

func TestTrinoStopsQueries(t *testing.T) {
	s := newServer(t)
	s.Exec("CREATE VIEW slow AS SELECT max(comment) AS word FROM tpch.sf1000.lineitem")
	running := `SELECT count(*) FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE 'SELECT "word"%'`
	table, done := source.Table{Name: s.Prefix + "slow"}, make(chan error, 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	src := s.Source(config.Source{})
	go func() { _, _, err := sourcetest.Read(ctx, src, table); done <- err }()
	s.Await(running, "1")
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	s.Await(running, "0")
	src = s.Source(config.Source{Limits: config.Limits{StatementTimeout: time.Second}})
	if _, _, err := sourcetest.Read(t.Context(), src, table); !errors.Is(err, relational.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestPasswordTravelsOnlyOverVerifiedTLS(t *testing.T) {
	passwords := make(chan string, 16)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		passwords <- password
		http.Error(w, "wrong: "+password, http.StatusUnauthorized)
	}))
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	address := "trino://reader:s3cr3t@" + server.Listener.Addr().String() + "/hive"
	if _, err := Open(config.Source{URL: address + "?tls=false"}); err == nil {
		t.Error("a password was accepted without TLS")
	}
	s := relationaltest.Server{T: t, Open: Open}
	if _, err := s.Source(config.Source{URL: address}).List(t.Context()); !errors.Is(err, relational.ErrCertificate) || len(passwords) > 0 {
		t.Errorf("got %v", err)
	}
	_, err := s.Source(config.Source{URL: address + "?tls_ca=" + url.QueryEscape(authority)}).List(t.Context())
	if !errors.Is(err, relational.ErrLogin) || strings.Contains(err.Error(), "s3cr3t") || <-passwords != "s3cr3t" {
		t.Errorf("got %v", err)
	}
}
