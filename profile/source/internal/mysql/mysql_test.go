package mysql

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"reflect"
	"testing"

	mysqldriver "github.com/go-sql-driver/mysql"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/internal/relational/relationaltest"
	"aurum/profile/source/sourcetest"
)

var serverVariable string

// TestMain runs every test on MariaDB, and then on MySQL, which takes only TLS.
func TestMain(m *testing.M) {
	for _, serverVariable = range []string{"AURUM_TEST_MYSQL", "AURUM_TEST_ORACLE_MYSQL"} {
		if status := m.Run(); status != 0 {
			fmt.Println("the server was that of", serverVariable)
			os.Exit(status)
		}
	}
}

func newServer(t *testing.T) relationaltest.Server {
	address, err := url.Parse(sourcetest.Server(t, serverVariable))
	if err != nil {
		t.Fatal(err)
	}
	settings, err := driverSettings(address)
	if err != nil {
		t.Fatal(err)
	}
	admin := &session{}
	if admin.connector, err = mysqldriver.NewConnector(settings); err == nil {
		admin.conn, err = dial(t.Context(), admin.connector)
	}
	if err != nil {
		t.Fatal(err)
	}
	exec := func(statement string) string {
		t.Helper()
		rows, err := admin.ask(context.Background(), statement)
		if err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
		if len(rows) == 0 {
			return ""
		}
		return rows[0][0]
	}
	name := relationaltest.UniqueName()
	exec("SET sql_mode = 'ANSI_QUOTES', lock_wait_timeout = 2, time_zone = '+02:00'")
	exec("CREATE DATABASE " + name + " CHARACTER SET utf8mb4")
	exec("USE " + name)
	t.Cleanup(func() { exec("DROP DATABASE " + name); admin.Close() })
	address.Path = "/" + name
	const ours = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID()"
	return relationaltest.Server{
		T: t, URL: *address, Open: Open, Exec: exec, TextType: "longtext", Sleep: "SLEEP(60)",
		Connections: ours, Running: ours + " AND STATE = 'User sleep'", Lock: "LOCK TABLES orders WRITE", Unlock: "UNLOCK TABLES",
	}
}

func TestSuite(t *testing.T) { relationaltest.Run(t, newServer) }

func TestValues(t *testing.T) {
	var values []relationaltest.Value
	for hint, cases := range map[source.Hint][][3]string{
		source.HintNone: {
			{"date", "'0000-00-00'", ""}, {"datetime", "'0000-00-00 00:00'", ""}, {"date", "'2020-00-15'", "2020-00-15"},
			{"datetime", "'2024-01-31 13:05'", "2024-01-31T13:05:00"}, {"timestamp NULL", "'2024-01-31 13:05'", "2024-01-31T11:05:00Z"},
			{"boolean", "true", "true"}, {"bit(1)", "0", "false"},
		},
		source.HintText: {
			{"time", "'13:05'", "13:05:00"}, {"json", "'[1]'", "[1]"}, {"enum('a','b')", "'b'", "b"}, {"set('a','b','c')", "'a,c'", "a|c"},
			{"bit(4)", "5", "0101"}, {"geometry", "POINT(1, 2)", "POINT(1 2)"}, {"varchar(9) CHARACTER SET latin1", "'größe'", "größe"},
		},
		source.HintNumber: {
			{"tinyint(1)", "5", "5"}, {"int(5) zerofill", "7", "7"}, {"decimal(6,2) zerofill", "7.5", "7.50"}, {"year", "2024", "2024"},
			{"bigint unsigned", "18446744073709551615", "18446744073709551615"}, {"decimal(30)", "90000000000000000001", "90000000000000000001"},
			{"float", "0.1", "0.1"}, {"float", "1234567.5", "1234567.5"}, {"double", "123456789.25", "123456789.25"},
		},
		source.HintBinary: {{"blob", "x'00ff'", "\x00\xff"}},
	} {
		for _, c := range cases {
			values = append(values, relationaltest.Value{Type: c[0], Literal: c[1], Want: c[2], Hint: hint})
		}
	}
	newServer(t).CheckValues(values)
}

func TestCatalog(t *testing.T) {
	s := newServer(t)
	s.Exec(`CREATE TABLE "a.b" (id int COMMENT 'Receipt') COMMENT 'All sales' PARTITION BY HASH (id) PARTITIONS 2`)
	s.Exec(`INSERT INTO "a.b" VALUES (1), (2)`)
	relationaltest.WantTables(t, s.Source(config.Source{}), "a.b")
	whole := s.URL
	whole.Path = ""
	src, name := s.Source(config.Source{URL: whole.String()}), s.URL.Path[1:]+`."a.b"`
	listed := sourcetest.List(t, src)
	if _, system := listed["mysql.db"]; system || listed[name].Name == "" {
		t.Errorf("listed %v", listed)
	}
	if rows, schema := relationaltest.Read(t, src, name); len(rows) != 2 || schema.Comment != "All sales" || schema.Columns[0].Comment != "Receipt" {
		t.Errorf("got %v, %+v", rows, schema)
	}
}

func TestPrivileges(t *testing.T) {
	s := newServer(t)
	user := relationaltest.UniqueName()
	account := user + "@'" + s.Exec("SELECT SUBSTRING_INDEX(USER(), '@', -1)") + "'"
	s.Exec("CREATE USER " + account + " IDENTIFIED BY 'p@ss/word'")
	t.Cleanup(func() { s.Exec("DROP USER " + account) })
	s.Exec("CREATE TABLE closed (n int)")
	s.Exec("CREATE TABLE staff AS SELECT 1 AS id, 2 AS salary")
	s.Exec("ALTER TABLE staff ADD UNIQUE (id, salary), ADD PRIMARY KEY (salary, id)")
	s.Exec("CREATE TABLE open (id int PRIMARY KEY, code int UNIQUE)")
	s.Exec("GRANT SELECT ON open TO " + account)
	s.Exec("GRANT INSERT ON closed TO " + account)
	s.Exec("GRANT SELECT (id) ON staff TO " + account)
	src := s.Source(config.Source{URL: s.As(user, "p@ss/word")})
	relationaltest.WantTables(t, src, "closed", "open", "staff")
	if _, _, err := sourcetest.Read(t.Context(), src, source.Table{Name: "closed"}); !errors.Is(err, relational.ErrDenied) {
		t.Errorf("got %v", err)
	}
	if rows, schema := relationaltest.Read(t, src, "staff"); !reflect.DeepEqual(rows, [][]string{{"1"}}) || schema.PrimaryKey != nil || schema.UniqueKeys != nil {
		t.Errorf("got %v, %+v", rows, schema)
	}
	if _, schema := relationaltest.Read(t, src, "open"); len(schema.PrimaryKey) != 1 || !reflect.DeepEqual(schema.UniqueKeys, [][]string{{"code"}}) {
		t.Errorf("got %+v", schema)
	}
}

func TestRequiredTLSIsNeverSkipped(t *testing.T) {
	s := newServer(t)
	_, err := s.Source(config.Source{URL: s.URL.String() + "?tls=true"}).List(t.Context())
	if !errors.Is(err, relational.ErrNoTLS) && !errors.Is(err, relational.ErrCertificate) {
		t.Errorf("got %v", err)
	}
}

func TestAPacedReadDoesNotHoldUpTheWritersOfMyISAM(t *testing.T) {
	s := newServer(t)
	s.Exec("CREATE TABLE wide (n int, filler text) ENGINE = MyISAM")
	// Far more than the sockets hold, so that the server is still sending.
	s.Exec("INSERT INTO wide WITH RECURSIVE up (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM up WHERE i < 900) SELECT i, repeat('x', 60000) FROM up")
	written, rows := false, 0
	_, err := s.Source(config.Source{Limits: config.Limits{RowsPerSecond: 10}}).Scan(t.Context(), source.Table{Name: "wide"}, source.ScanOptions{}, func(batch *source.Batch) error {
		if rows += batch.Rows; !written {
			s.Exec("UPDATE wide SET n = 0 WHERE n = 1")
		}
		written = true
		return nil
	})
	if err != nil || rows != 900 {
		t.Errorf("got %d rows, %v", rows, err)
	}
}

func TestClosingKillsOnlyTheSessionsOwnQuery(t *testing.T) {
	s := newServer(t)
	settings, err := driverSettings(&s.URL)
	if err != nil {
		t.Fatal(err)
	}
	opened, err := connect(t.Context(), settings, config.Source{})
	if err != nil {
		t.Fatal(err)
	}
	ours, ended := opened.(*session), make(chan error, 1)
	go func() { _, err := ours.ask(t.Context(), "SELECT SLEEP(60)"); ended <- err }()
	s.Await(s.Running, "1")
	closeOneMarked := func(mark string) {
		conn, err := dial(t.Context(), ours.connector)
		if err != nil {
			t.Fatal(err)
		}
		(&session{connector: ours.connector, conn: conn, mark: mark, running: true}).Close()
	}
	closeOneMarked("/* a query on another server */ ")
	if running := s.Exec(s.Running); running != "1" {
		t.Errorf("%s queries still run", running)
	}
	closeOneMarked(ours.mark)
	<-ended
	s.Await(s.Running, "0")
	ours.Close()
}
