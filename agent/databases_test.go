package agent_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/ncruces/go-sqlite3/driver"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
	"aurum/profile/source/sourcetest"
)

// warehouse is a new database on a real server, with a lone agent that has not been started.
type warehouse struct {
	*site
	db      *sql.DB
	address *url.URL
}

func newWarehouse(t *testing.T, variable string) *warehouse {
	address, name := must(url.Parse(sourcetest.Server(t, variable))), "aurum_"+strings.ToLower(rand.Text()[:12])
	open := func() *sql.DB {
		if address.Scheme == "postgres" {
			return must(sql.Open("pgx", address.String()))
		}
		settings := mysql.NewConfig()
		settings.Net, settings.Addr, settings.User, settings.DBName = "tcp", address.Host, address.User.Username(), address.Path[1:]
		settings.Passwd, _ = address.User.Password()
		settings.MultiStatements = true
		return must(sql.Open("mysql", settings.FormatDSN()))
	}
	admin := open()
	must(admin.ExecContext(t.Context(), "CREATE DATABASE "+name))
	address.Path = "/" + name
	w := &warehouse{db: open(), address: address}
	t.Cleanup(func() {
		w.db.Close()
		must(admin.ExecContext(context.Background(), "DROP DATABASE "+name+map[bool]string{true: " WITH (FORCE)"}[address.Scheme == "postgres"]))
		admin.Close()
	})
	w.site = newSite(t, "hq", memnet.New(0).Host(1), nil)
	w.config.Federation, w.config.Sources = nil, []config.Source{{Name: "shop", URL: address.String(), Contact: "dba"}}
	w.run(`CREATE TABLE people (id integer PRIMARY KEY, name varchar(40))`,
		`CREATE TABLE orders (id integer PRIMARY KEY, who integer, price integer, discount integer, state varchar(9))`)
	for i := 1; i <= 60; i++ {
		w.run(fmt.Sprintf("INSERT INTO people VALUES (%d, 'name %[1]d')", i), fmt.Sprintf("INSERT INTO orders VALUES (%d, %d, %d, %d, 'open')", 500+i, i%9+1, 1000+i, 70+i%3))
	}
	return w
}

func (w *warehouse) run(statements ...string) {
	w.t.Helper()
	for _, statement := range statements {
		if _, err := w.db.ExecContext(w.t.Context(), statement); err != nil {
			w.t.Fatalf("%v:\n%s", err, statement)
		}
	}
}

func (s *site) impactOf(target string) string {
	var lines []string
	for _, a := range must(s.Impact(s.t.Context(), target)).Results {
		lines = append(lines, fmt.Sprintf("%s (%s) %s %v", strings.TrimPrefix(a.Table.Table, "public."), a.Kind, a.Text, a.Tell))
	}
	return strings.Join(lines, "\n")
}

func onEachServer(t *testing.T, test func(*testing.T, *warehouse)) {
	for _, variable := range []string{"AURUM_TEST_POSTGRES", "AURUM_TEST_MYSQL"} {
		t.Run(variable, func(t *testing.T) { test(t, newWarehouse(t, variable)) })
	}
}

func TestADatabasesViewsAreTracedWithoutReadingTheirRows(t *testing.T) {
	onEachServer(t, func(t *testing.T, w *warehouse) {
		w.run(`CREATE VIEW net AS SELECT o.id, p.name, price - discount AS amount FROM orders o JOIN people p ON p.id = o.who WHERE state = 'Qxzzy'`,
			`CREATE VIEW total AS WITH n AS (SELECT * FROM net) SELECT name, sum(amount) AS revenue FROM n GROUP BY name`)
		w.start().ready(1)
		must(w.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "total"}, Owner: new("ana")}))
		wantText(t, w.impactOf("orders:discount"), "net (view) amount [dba]\ntotal (view) revenue [ana]")
		wantText(t, w.impactOf("orders:state"), "net (view) all of it [dba]\ntotal (view) all of it [ana]")
		wantText(t, w.impactOf("total:name"), "")
		if _, err := w.Describe(t.Context(), "net"); err == nil || !strings.Contains(err.Error(), "is a view") {
			t.Error(err)
		}
		wantText(t, must(w.Whereabouts(t.Context(), "net", "")).State, wire.UnreadView)
		holdsNo(t, w.config.DataDir, "Qxzzy")
	})
}

func TestSQLitesViewsAreTracedAndOneThatCannotBeIsListed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shop.db")
	db := must(sql.Open("sqlite3", file))
	must(db.ExecContext(t.Context(), `CREATE TABLE lines (id INTEGER, price REAL, discount REAL); INSERT INTO lines VALUES (1, 9, 0.1);
		CREATE VIEW net(line, amount) AS SELECT id, price * (1 - [discount]) FROM lines; CREATE VIEW broken AS SELECT * FROM lines, absent`))
	check(t, db.Close())
	s := newSite(t, "hq", memnet.New(0).Host(1), nil, file).start()
	s.ready(1)
	wantText(t, s.impactOf("lines:discount"), "broken (view) perhaps: its columns are not traced []\nnet (view) amount []")
	wantText(t, must(s.Impact(t.Context(), "lines")).LookedAt.Untraced[0].Table.Table, "broken")
}

func TestImpactAgreesWithWhatPostgresRefusesToDrop(t *testing.T) {
	w := newWarehouse(t, "AURUM_TEST_POSTGRES")
	w.run(`CREATE TABLE wide (a int, b int, c int, d int, e jsonb, f int[], g int, h int, i timestamp, j int, k int, l text, m int, unused int)`, `CREATE SCHEMA "Marts"`,
		`CREATE MATERIALIZED VIEW "Marts"."By A" AS SELECT DISTINCT ON (a) rank() OVER (PARTITION BY b ORDER BY c) FROM wide ORDER BY a`,
		`CREATE VIEW v2 AS SELECT count(*) FILTER (WHERE d > 0), max(e ->> 'k') FROM wide, LATERAL unnest(f) AS u(n) HAVING sum(g) > 0`,
		`CREATE VIEW v3 AS WITH RECURSIVE r(n) AS (SELECT h FROM wide UNION SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r`,
		`CREATE VIEW v5 AS SELECT a FROM (SELECT a, m FROM wide) inner_query`,
		`CREATE VIEW v4 AS SELECT extract(year FROM i AT TIME ZONE 'UTC'), (SELECT name FROM people WHERE id = j), string_agg(l, ',' ORDER BY k) FROM wide GROUP BY ROLLUP (i), j`)
	w.config.Sources[0].Views = true
	w.start().ready(1)
	for column := range strings.FieldsSeq("a b c d e f g h i j k l m unused") {
		transaction := must(w.db.BeginTx(t.Context(), nil))
		_, refusal := transaction.ExecContext(t.Context(), "ALTER TABLE wide DROP COLUMN "+column)
		check(t, transaction.Rollback())
		if impact := w.impactOf("wide:" + column); (impact != "") != (refusal != nil) || strings.Contains(impact, "perhaps") {
			t.Errorf("%s: %q, and PostgreSQL says %v", column, impact, refusal)
		}
	}
	wantText(t, must(w.Describe(t.Context(), "By A")).Table.Role.Text, "materialized view")
}

func TestAServersStatisticsGiveJoinsAndAurumsOwnReadsDoNotCount(t *testing.T) {
	onEachServer(t, func(t *testing.T, w *warehouse) {
		if w.address.Scheme == "postgres" {
			w.run("CREATE EXTENSION pg_stat_statements")
		}
		w.run(`SELECT p.name FROM orders o JOIN people p ON p.id = o.who WHERE state = 'Qxzzy'`,
			`SELECT count(*) FROM people WHERE id IN (SELECT who FROM orders WHERE discount IN (1, 2, 3))`,
			`SELECT 1 FROM orders JOIN people ON people.id = price`)
		w.config.Sources[0].Queries = config.ServerQueries
		w.start().ready(1)
		w.reread(true)
		var joins []string
		for _, join := range must(w.Joins(t.Context(), "orders", false, client.Page{})).Results {
			joins = append(joins, fmt.Sprint(join.From.Column, ">", join.To.Column, " ", join.Basis, join.Used))
		}
		wantText(t, fmt.Sprint(joins, must(w.Impact(t.Context(), "orders")).Queries), "[who>id used2] 3")
		holdsNo(t, w.config.DataDir, "Qxzzy")
	})
}

func TestTheDatabaseTakesEveryStatementOfAnExport(t *testing.T) {
	onEachServer(t, func(t *testing.T, w *warehouse) {
		w.run(`CREATE VIEW recent AS SELECT id, who FROM orders`,
			`CREATE TABLE visits (person_id integer, as_text varchar(9), wide bigint, label text)`, `CREATE TABLE labels (label text)`,
			`INSERT INTO visits SELECT id + 1, CONCAT(id), id, name FROM people`, `INSERT INTO labels SELECT name FROM people`)
		w.config.Sources[0].Views = true
		w.start().ready(1)
		for _, pair := range []wire.JoinNames{
			{From: "orders:who", To: "people:id"}, {From: "recent:who", To: "people:id"}, {From: "visits:person_id", To: "people:id"},
			{From: "visits:as_text", To: "people:id"}, {From: "visits:wide", To: "people:id"}, {From: "visits:label", To: "labels:label"},
		} {
			must(w.Link(t.Context(), wire.JoinRequest{Pairs: []wire.JoinNames{pair}}))
		}
		script := must(w.Export(t.Context(), "sql", client.ExportOptions{})).Text
		w.run(script)
		for _, table := range []string{"orders (id, who) VALUES (1, 99)", "visits (person_id) VALUES (99)"} {
			if _, err := w.db.ExecContext(t.Context(), "INSERT INTO "+table); err == nil {
				t.Errorf("%s is no orphan after:\n%s", table, script)
			}
		}
	})
}

// python runs a program of the environment that has dbt-postgres and openlineage-python.
func python(t *testing.T, folder string, environment []string, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), filepath.Join(sourcetest.Server(t, "AURUM_TEST_PYTHON"), "bin", program), args...)
	command.Dir, command.Env = folder, slices.Concat(os.Environ(), environment, []string{"DO_NOT_TRACK=1", "NO_PROXY=127.0.0.1"})
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return string(output)
}

const dbtProperties = `
groups: [{name: finance, owner: {name: Fay, email: fay@shop.example}}]
models:
  - name: revenue
    description: What each buyer paid
    config: {group: finance, tags: [core]}
    columns:
      - {name: total, description: Net of rebates, config: {meta: {unit: EUR}}}
      - name: buyer
        data_tests: [{relationships: {arguments: {to: "source('shop_public', 'people')", field: id}}}]
exposures:
  - {name: board_report, type: dashboard, owner: {name: Gus}, depends_on: ["ref('revenue')"]}
`

func TestDBTRunsTheExportAndItsManifestComesBack(t *testing.T) {
	ctx, w, project := t.Context(), newWarehouse(t, "AURUM_TEST_POSTGRES"), t.TempDir()
	w.run(`COMMENT ON TABLE orders IS 'From the till'`, `COMMENT ON COLUMN orders.price IS 'In cents'`)
	w.start().ready(1)
	must(w.Link(ctx, wire.JoinRequest{Pairs: []wire.JoinNames{{From: "orders:who", To: "people:id"}}}))
	for _, target := range []string{"orders", "orders:state"} {
		must(w.ChangeNote(ctx, wire.NoteChange{
			NoteTarget: wire.NoteTarget{Target: target}, Text: new("One {{ row }}"), Owner: new("ana"), Tags: []string{"gold"}, Metadata: map[string]string{"refresh": "daily"},
		}))
	}
	sources := must(w.Export(ctx, "dbt", client.ExportOptions{})).Text
	for _, want := range []string{`data_type: "int4"`, `"database_comment": "From the till"`, `description: "In cents"`} {
		if !strings.Contains(sources, want) {
			t.Errorf("no %s in:\n%s", want, sources)
		}
	}
	check(t, os.Mkdir(filepath.Join(project, "models"), 0o700))
	for file, text := range map[string]string{
		"dbt_project.yml": "{name: p, profile: p, flags: {send_anonymous_usage_stats: false}}", "profiles.yml": sourcetest.DBTProfile(w.address, "public"),
		"models/sources.yml": sources, "models/properties.yml": dbtProperties,
		"models/paid.sql":    "{{ config(materialized='ephemeral') }} select who, price - discount as amount from {{ source('shop_public', 'orders') }}",
		"models/revenue.sql": "{{ config(materialized='table') }} select who as buyer, sum(amount) as total from {{ ref('paid') }} group by 1",
	} {
		check(t, os.WriteFile(filepath.Join(project, file), []byte(text), 0o600))
	}
	// Two keys are unique and not null, there are two relationships, and one model.
	if output := python(t, project, nil, "dbt", "build", "--profiles-dir", "."); !strings.Contains(output, "PASS=7 WARN=0 ERROR=0") || strings.Contains(output, "eprecat") {
		t.Error(output)
	}
	w.reread(false)
	manifest := wire.Import{Kind: wire.ImportDBT, File: must(os.ReadFile(filepath.Join(project, "target", "manifest.json")))}
	for _, want := range []string{"[note:public.revenue note:public.revenue join:public.revenue lineage:board_report lineage:public.revenue] []", "[] []"} {
		imported, written := must(w.Import(ctx, manifest)), []string{}
		for _, one := range imported.Results {
			written = append(written, one.Kind+":"+one.Table)
		}
		wantText(t, fmt.Sprint(written, imported.Unfit), want)
	}
	wantText(t, w.impactOf("orders:discount"), "revenue (dbt model) total [Fay <fay@shop.example>]\nboard_report (dbt exposure) perhaps: its columns are not traced [Gus]")
	wantText(t, w.impactOf("orders:state"), "")
	described := must(w.Describe(ctx, "revenue"))
	wantText(t, fmt.Sprint(described.Table.Note.Text, described.Table.Note.Tags, described.Results[1].Note.Metadata), "What each buyer paid[core] map[unit:EUR]")
}

func TestTheOpenLineageClientReportsAJob(t *testing.T) {
	w := newWarehouse(t, "AURUM_TEST_POSTGRES")
	w.run("CREATE TABLE daily (total integer)")
	w.start().ready(1)
	server := httptest.NewServer(w.agent.Handler())
	defer server.Close()
	token := must(w.CreateToken(t.Context(), wire.TokenRequest{Name: "airflow", Role: "curator"})).Secret
	python(t, "testdata", []string{"OPENLINEAGE_URL=" + server.URL, "OPENLINEAGE_API_KEY=" + token}, "python", "report_run.py")
	wantText(t, w.impactOf("orders:price"), "daily (job output) total [team:loads]")
	wantText(t, w.impactOf("orders:state"), "daily (job output) all of it [team:loads]")
	wantText(t, w.impactOf("orders:discount"), "")
	holdsNo(t, w.config.DataDir, "Qxzzy")
}
