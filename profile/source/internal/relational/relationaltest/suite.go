package relationaltest

import (
	"context"
	"errors"
	"net"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/sourcetest"
)

// Run checks the conformance suite and the behaviour that an administrator relies on, each case in a new database.
func Run(t *testing.T, newServer func(*testing.T) Server) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture { return newServer(t).Fixture() })
	for _, test := range []struct {
		name string
		run  func(*testing.T, Server)
	}{
		{"imports keys", testKeys},
		{"imports unique constraints and indexes", testUniqueKeys},
		{"keeps names apart and lists views on request", testNames},
		{"holds no lock after a table is read", testTruncate},
		{"gives up on a locked table", testLocked},
		{"stops the query on the server", testCancel},
		{"keeps to the statement timeout", testTimeout},
		{"keeps to max_connections", testConnections},
		{"explains a failed connection without the password", testFailures},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			server := newServer(t)
			server.Exec("CREATE TABLE orders (id int, region int, PRIMARY KEY (region, id))")
			server.Exec("INSERT INTO orders VALUES (1, 2)")
			test.run(t, server)
		})
	}
}

func (s Server) scan(ctx context.Context, src source.Source, name string) error {
	_, _, err := sourcetest.Read(ctx, src, source.Table{Name: s.Prefix + name})
	return err
}

func testKeys(t *testing.T, s Server) {
	s.Exec(`CREATE TABLE items (id int PRIMARY KEY, o int, r int, next int,
		CONSTRAINT a FOREIGN KEY (r, o) REFERENCES orders (region, id), CONSTRAINT b FOREIGN KEY (next) REFERENCES items (id))`)
	src := s.Source(config.Source{})
	if _, schema := Read(t, src, s.Prefix+"orders"); !slices.Equal(schema.PrimaryKey, []string{"region", "id"}) || len(schema.Warnings) > 0 {
		t.Errorf("got %+v", schema)
	}
	want := []source.ForeignKey{
		{Columns: []string{"r", "o"}, Parent: s.Prefix + "orders", ParentColumns: []string{"region", "id"}},
		{Columns: []string{"next"}, Parent: s.Prefix + "items", ParentColumns: []string{"id"}},
	}
	if _, schema := Read(t, src, s.Prefix+"items"); !reflect.DeepEqual(schema.ForeignKeys, want) {
		t.Errorf("got %v, want %v", schema.ForeignKeys, want)
	}
}

func testUniqueKeys(t *testing.T, s Server) {
	s.Exec("CREATE TABLE people (id int PRIMARY KEY, mail varchar(50) UNIQUE, a int, b int, c int, UNIQUE (c, a))")
	for _, index := range []string{"UNIQUE INDEX own ON people (b)", "UNIQUE INDEX again ON people (mail)", "UNIQUE INDEX same ON people (id)", "INDEX plain ON people (a)"} {
		s.Exec("CREATE " + index)
	}
	if _, schema := Read(t, s.Source(config.Source{}), s.Prefix+"people"); !reflect.DeepEqual(schema.UniqueKeys, [][]string{{"b"}, {"c", "a"}, {"mail"}}) {
		t.Errorf("got %v", schema.UniqueKeys)
	}
}

func testNames(t *testing.T, s Server) {
	s.Exec("CREATE TABLE \"Orders\" AS SELECT 7 AS \"rate(%)?`\"")
	s.Exec("CREATE VIEW recent AS SELECT id FROM orders")
	WantTables(t, s.Source(config.Source{}), s.Prefix+"Orders", s.Prefix+"orders")
	src := s.Source(config.Source{Views: true})
	WantTables(t, src, s.Prefix+"Orders", s.Prefix+"orders", s.Prefix+"recent")
	for name, want := range map[string][]string{"Orders": {"7"}, "orders": {"1", "2"}, "recent": {"1"}} {
		if rows, schema := Read(t, src, s.Prefix+name); !reflect.DeepEqual(rows, [][]string{want}) || schema.Comment != "" {
			t.Errorf("%s: got %v, comment %q", name, rows, schema.Comment)
		}
	}
	if version := sourcetest.List(t, src)[s.Prefix+"recent"].Version; version != "" {
		t.Errorf("a view has the version %q", version)
	}
}

func testTruncate(t *testing.T, s Server) {
	src := s.Source(config.Source{})
	Read(t, src, s.Prefix+"orders")
	s.Exec("TRUNCATE TABLE orders") // the administrator's lock timeout is shorter than an idle connection lives
	if rows, _ := Read(t, src, s.Prefix+"orders"); len(rows) != 0 {
		t.Errorf("got %v", rows)
	}
}

func testLocked(t *testing.T, s Server) {
	src := s.Source(config.Source{Limits: config.Limits{StatementTimeout: 2 * relational.LockTimeout}})
	s.Exec(s.Lock)
	WantTables(t, src, s.Prefix+"orders")
	if err := s.scan(t.Context(), src, "orders"); !errors.Is(err, relational.ErrLocked) {
		t.Errorf("got %v", err)
	}
	s.Exec(s.Unlock)
	Read(t, src, s.Prefix+"orders")
}

func testCancel(t *testing.T, s Server) {
	s.Exec("CREATE VIEW slow AS SELECT " + s.Sleep + " AS nap FROM orders")
	src := s.Source(config.Source{Views: true})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- s.scan(ctx, src, "slow") }()
	s.Await(s.Running, "1")
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	s.Await(s.Running, "0")
}

func testTimeout(t *testing.T, s Server) {
	s.Exec("CREATE VIEW slow AS SELECT " + s.Sleep + " AS nap FROM orders")
	src := s.Source(config.Source{Views: true, Limits: config.Limits{StatementTimeout: 300 * time.Millisecond}})
	if err := s.scan(t.Context(), src, "slow"); !errors.Is(err, relational.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func testConnections(t *testing.T, s Server) {
	src := s.Source(config.Source{Limits: config.Limits{MaxConnections: 1}})
	var scans sync.WaitGroup
	for range 6 {
		scans.Go(func() {
			if err := s.scan(t.Context(), src, "orders"); err != nil {
				t.Error(err)
			}
		})
	}
	scans.Wait()
	if open := s.Exec(s.Connections); open != "1" {
		t.Errorf("%s connections are open", open)
	}
	s.Await(s.Connections, "0")
}

func testFailures(t *testing.T, s Server) {
	const secret = "s3cr3t"
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	down, absent := s, s
	down.URL.Host, absent.URL.Path = listener.Addr().String(), "/"+UniqueName()
	_ = listener.Close()
	for address, want := range map[string]error{
		s.As(s.URL.User.Username(), secret):                      relational.ErrLogin,
		down.As("reader", secret):                                relational.ErrUnreachable,
		absent.URL.String():                                      relational.ErrNoDatabase,
		s.URL.Scheme + "://u:" + secret + "%zz@" + down.URL.Host: relational.ErrURL,
	} {
		src, err := s.Open(config.Source{URL: address})
		if err == nil {
			_, err = src.List(t.Context())
		}
		if err == nil || !strings.HasPrefix(err.Error(), want.Error()) || strings.Contains(err.Error(), secret) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
