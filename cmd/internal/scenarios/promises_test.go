package scenarios

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/profile/source/sourcetest"
)

// lines writes a line for each number below count.
func lines(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// messyFiles are pairs of tables that a reader left to its own guesses would join wrongly.
func messyFiles() map[string]string {
	f := fmt.Sprintf
	day := func(i int) (int, int) { return 1 + i%28, 1 + i/28 }
	return map[string]string{
		"accounts.csv": "account_id,holder\n" + lines(200, func(i int) string { return f("98765432109876543%03d,h%d", i, i%9) }),
		"postings.csv": "memo,account_id\n" + lines(600, func(i int) string { return f("m%d,98765432109876543%03d", i%7, i%200) }),

		"products.csv": "sku,label\n" + lines(80, func(i int) string { return f("AB-%dX,l%d", i, i%5) }),
		"sales.csv":    "till,sku\n" + lines(400, func(i int) string { return f("t%d,\"ab-%dx%s\"", i%3, i%80, strings.Repeat(" ", i%3)) }),

		"days.csv": "day,season\n" + lines(140, func(i int) string { d, m := day(i); return f("2024-%02d-%02d,s%d", m, d, m) }),
		"readings.csv": "Meter readings\n\nmeter;day\n" +
			lines(280, func(i int) string { d, m := day(i % 140); return f("r%d;%02d/%02d/2024", i%11, d, m) }),

		"towns.csv":  "town_code,région\n" + lines(60, func(i int) string { return f("Zürich-%d,g%d", i, i%4) }),
		"stores.csv": "gr\xf6\xdfe;town_code\n" + lines(180, func(i int) string { return f("%d,5;Z\xfcrich-%d", i%6, i%60) }),

		"diagnoses.json": `{"meta": {"v": 1}, "data": [` + lines(100, func(i int) string {
			return f(`{"diagnosis_code": "%d.1%s", "about": {"ward": "w%d"}},`, 200+i/2, strings.Repeat("0", i%2), i%3)
		}) + `{"diagnosis_code": "1.1"}]}`,
		"cases.jsonl": lines(300, func(i int) string {
			return f(`{"found": {"diagnosis_code": "%d.1%s"}, "a.b": %d}`, 200+i%100/2, strings.Repeat("0", i%2), i%2)
		}),

		"birthdays.csv": "birth_day,sign\n" + lines(140, func(i int) string { d, m := day(i); return f("1955-%02d-%02d,z%d", m, d, m) }),
		"pupils.csv":    "class,birth_day\n" + lines(280, func(i int) string { d, m := day(i % 140); return f("c%d,%02d/%02d/55", i%11, d, m) }),

		"devices.csv":                       "device_id,model\n" + lines(50, func(i int) string { return f("%05d,d%d", 7*i, i%4) }),
		"pings/year=2023/part-0.csv":        "device_id,signal\n" + lines(100, func(i int) string { return f("%05d,%d", 7*(i%50), i%2) }),
		"pings/year=2024/part-0.csv":        "device_id,signal\n" + lines(150, func(i int) string { return f("%05d,N/A", 7*(i%50)) }),
		"pings/_temporary/0/part-00001.csv": "device_id,signal\n00007,1\n",

		"patrons.csv": "patron_id,tier\n" + lines(300, func(i int) string { return f("P%04d,v%d", i, i%3) }),
		"loans.csv":   "shelf,patron_id\n" + lines(600, func(i int) string { return f("k%d,P%04d", i%5, i%300) }) + strings.Repeat("k1,UNKNOWN-PATRON\n", 400),

		"links.csv": "link_id,host\n" + lines(120, func(i int) string { return f("%s%dq,o%d", "aA"[i%2:][:1], i/2, i%7) }),
		"clicks.csv": "browser, link_id, seconds\n" +
			lines(360, func(i int) string { return f("b%d, %s%dq, %d", i%4, "aA"[i%2:][:1], i%120/2, i%3) }),
	}
}

func TestTheSQLOfMessyFilesGivesTheRowsThatItPromises(t *testing.T) {
	if _, err := exec.LookPath("duckdb"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("duckdb is not on PATH")
	}
	folder := t.TempDir()
	for name, content := range messyFiles() {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	keepsPromises(t, folder, "duckdb", func(statement string) (int64, error) { return countInDuckDB(t, "", statement) }, map[string]int64{
		"postings.csv accounts.csv": 600, "sales.csv products.csv": 400, "readings.csv days.csv": 280, "stores.csv towns.csv": 180,
		"cases.jsonl diagnoses.json": 300, "pings devices.csv": 250, "loans.csv patrons.csv": 600, "clicks.csv links.csv": 360,
		"pupils.csv birthdays.csv": 280,
	})
}

func TestTheSQLOfAMessyPostgresGivesTheRowsThatItPromises(t *testing.T) {
	server := sourcetest.Server(t, "AURUM_TEST_POSTGRES")
	address, count := newDatabase(t, server, "pgx", postgresDSN, `
		CREATE EXTENSION citext;
		CREATE VIEW n AS SELECT generate_series(0, 599) AS i;
		CREATE TABLE members AS SELECT ('User' || i || '@Example.org')::citext AS member_email, i % 3 AS tier FROM n WHERE i < 100;
		CREATE TABLE visits AS SELECT ('user' || i % 100 || '@example.org')::citext AS member_email FROM n;
		CREATE TABLE slots AS SELECT timestamp '2024-01-01 10:30' + i * interval '7 days' AS slot_time, i % 2 AS room FROM n WHERE i < 150;
		CREATE TABLE bookings AS SELECT (timestamp '2024-01-01 10:30' + i % 150 * interval '7 days') AT TIME ZONE 'UTC' AS slot_time FROM n;
		CREATE TABLE accounts AS SELECT 9007199254740000000 + i AS account_id, i % 4 AS branch FROM n WHERE i < 200;
		CREATE TABLE postings AS SELECT (9007199254740000000 + i % 200)::text AS account_id FROM n;
		CREATE TABLE diagnoses AS SELECT (200 + i / 2) || '.1' || repeat('0', i % 2) AS diagnosis_code, i % 3 AS ward FROM n WHERE i < 100;
		CREATE TABLE cases AS SELECT (200 + i % 100 / 2) || '.1' || repeat('0', i % 2) AS diagnosis_code FROM n;
		CREATE TABLE products AS SELECT ('AB-' || i || 'X') COLLATE "POSIX" AS sku, i % 5 AS aisle FROM n WHERE i < 80;
		CREATE TABLE sales AS SELECT ('ab-' || i % 80 || 'x' || repeat(' ', i % 3)) COLLATE "C" AS sku FROM n;
		CREATE TABLE devices AS SELECT md5(i::text)::uuid AS device_id, i % 4 AS model FROM n WHERE i < 50;
		CREATE TABLE pings AS SELECT upper(md5((i % 50)::text)::uuid::text) AS device_id FROM n;
		CREATE TABLE posts AS SELECT i + 1 AS id, 'p' || i % 9 AS title FROM n WHERE i < 90;
		CREATE TABLE photos AS SELECT i + 1 AS id, 'f' || i % 9 AS camera FROM n WHERE i < 40;
		CREATE TABLE comments AS SELECT CASE WHEN i < 450 THEN 'Post' ELSE 'Photo' END AS subject_type,
			1 + i % CASE WHEN i < 450 THEN 90 ELSE 40 END AS subject_id FROM n`)
	keepsPromises(t, address, "postgres", count, map[string]int64{
		"visits members": 600, "bookings slots": 600, "postings accounts": 600, "cases diagnoses": 600, "sales products": 600,
		"pings devices": 600, "comments posts": 450, "comments photos": 150,
	}, wire.JoinNames{From: "bookings:slot_time", To: "slots:slot_time"})
}

func TestTheSQLOfAMessyMySQLGivesTheRowsThatItPromises(t *testing.T) {
	address, count := newDatabase(t, sourcetest.Server(t, "AURUM_TEST_MYSQL"), "mysql", mysqlDSN, `
		CREATE VIEW n AS WITH RECURSIVE up (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up WHERE i < 599) SELECT i FROM up;
		CREATE TABLE towns (town_code varchar(20) COLLATE utf8mb4_unicode_ci) SELECT concat('Zürich-', i) AS town_code, i % 4 AS canton FROM n WHERE i < 60;
		CREATE TABLE stores (town_code varchar(20) COLLATE utf8mb4_general_ci) SELECT concat('Zürich-', i % 60) AS town_code FROM n;
		CREATE TABLE accounts SELECT 9007199254740000000 + i AS account_id, i % 4 AS branch FROM n WHERE i < 200;
		CREATE TABLE postings (account_id varchar(20)) SELECT 9007199254740000000 + i % 200 AS account_id FROM n;
		CREATE TABLE products (sku varchar(20) COLLATE utf8mb4_bin) SELECT concat('AB-', i, 'X') AS sku, i % 5 AS aisle FROM n WHERE i < 80;
		CREATE TABLE sales (sku varchar(20) CHARSET latin1) SELECT concat(repeat(' ', i % 3), 'ab-', i % 80, 'x') AS sku FROM n;
		CREATE TABLE links SELECT concat(if(i % 2, 'a', 'A'), i DIV 2, 'q') AS link_id, i % 7 AS host FROM n WHERE i < 120;
		CREATE TABLE clicks SELECT concat(if(i % 2, 'a', 'A'), i % 120 DIV 2, 'q') AS link_id FROM n`)
	keepsPromises(t, address, "mysql", count, map[string]int64{"stores towns": 600, "postings accounts": 600, "sales products": 600, "clicks links": 600})
}

func postgresDSN(u *url.URL) string { return u.String() + "?timezone=Asia/Tokyo" }

func mysqlDSN(u *url.URL) string {
	settings := mysql.NewConfig()
	settings.Net, settings.Addr, settings.User, settings.DBName, settings.MultiStatements = "tcp", u.Host, u.User.Username(), strings.Trim(u.Path, "/"), true
	settings.Passwd, _ = u.User.Password()
	settings.TLSConfig = "preferred"
	return settings.FormatDSN()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newDatabase fills a database on a server, and returns its URL and a counter of a statement's rows.
func newDatabase(t *testing.T, server, driver string, dsn func(*url.URL) string, script string) (string, func(string) (int64, error)) {
	address, err := url.Parse(server)
	must(t, err)
	open := func() *sql.DB {
		db, err := sql.Open(driver, dsn(address))
		must(t, err)
		t.Cleanup(func() { db.Close() })
		return db
	}
	admin, name := open(), "promise_"+strings.ToLower(rand.Text()[:10])
	_, err = admin.ExecContext(t.Context(), "CREATE DATABASE "+name)
	must(t, err)
	t.Cleanup(func() { _, _ = admin.Exec("DROP DATABASE " + name) })
	address.Path = "/" + name
	db := open()
	_, err = db.ExecContext(t.Context(), script)
	must(t, err)
	return address.String(), func(statement string) (rows int64, err error) {
		return rows, db.QueryRowContext(t.Context(), "SELECT count(*) FROM ("+statement+") AS joined").Scan(&rows)
	}
}

// countInDuckDB makes the whole result, so that every cell is read.
func countInDuckDB(t *testing.T, folder, statement string) (int64, error) {
	command := exec.CommandContext(t.Context(), "duckdb", "-csv", "-noheader", "-c", "CREATE TABLE joined AS "+statement+"; SELECT count(*) FROM joined")
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%w: %s", err, output)
	}
	return strconv.ParseInt(string(bytes.TrimSpace(output)), 10, 64)
}

// keepsPromises runs every believed join of a source in its own engine, in the built-in one, and on extracts.
// Each must give the rows that it promises, and the wanted joins must be among them.
func keepsPromises(t *testing.T, source, native string, count func(string) (int64, error), want map[string]int64, links ...wire.JoinNames) {
	c, address := serve(t, source)
	for _, link := range links {
		_, err := c.Link(t.Context(), wire.JoinRequest{Pairs: []wire.JoinNames{link}})
		must(t, err)
	}

	engines := map[string]func(*wire.JoinSQL) (int64, error){
		native: func(written *wire.JoinSQL) (int64, error) { return count(written.Statement) },
		"aurum": func(written *wire.JoinSQL) (int64, error) {
			end, err := c.CopySQL(t.Context(), written.Statement, new(bytes.Buffer))
			if err != nil {
				return 0, err
			}
			return end.Rows, nil
		},
		"extracts": func(written *wire.JoinSQL) (int64, error) {
			folder := t.TempDir()
			for _, extract := range written.Extracts {
				rows, err := exec.CommandContext(t.Context(), "aurumctl", "sql", "--format", "csv", "--addr", address, extract.Statement).Output()
				must(t, err)
				must(t, os.WriteFile(filepath.Join(folder, extract.File), rows, 0o600))
			}
			return countInDuckDB(t, folder, written.Statement)
		},
	}
	believed := map[string]bool{}
	_, err := c.Edges(t.Context(), client.EdgeFilter{Kinds: []string{"pkfk"}}, func(edge client.EdgeItem) error {
		believed[strings.ReplaceAll(edge.From.Table+" "+edge.To.Table, "public.", "")] = true
		return nil
	})
	must(t, err)
	for pair := range want {
		if !believed[pair] {
			t.Errorf("%s is not among the joins: %v", pair, believed)
		}
	}
	for pair := range believed {
		for dialect, run := range engines {
			// A promise that SRQL makes is worked out from the profiles, and never by running the statement.
			from, to, _ := strings.Cut(pair, " ")
			result, err := c.Query(t.Context(), wire.Query{SRQL: fmt.Sprintf("route(%q, %q)", from, to), SQL: dialect})
			must(t, err)
			first := result.Paths[0]
			rows, err := run(first.SQL)
			if wanted, known := want[pair]; err != nil || first.Rows == nil || rows != *first.Rows || known && rows != wanted {
				t.Errorf("%s in %s gives %d rows, promises %q, and should give %d: %v%s\n%s", pair, dialect, rows, first.RowsText, wanted, err, first.SQL.Problem, first.SQL.Statement)
			}
		}
	}
}
