package agent_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

// exactRows keeps a result as it is on the wire, so that the cells' types count.
type exactRows struct {
	columns []wire.SQLColumn
	rows    []string
}

func (e *exactRows) Columns(columns []wire.SQLColumn) error {
	e.columns = columns
	return nil
}

func (e *exactRows) Row(row []any) error {
	e.rows = append(e.rows, string(wire.AppendRow(nil, row)))
	return nil
}

func (e *exactRows) String() string {
	return fmt.Sprintln(e.columns) + strings.Join(slices.Sorted(slices.Values(e.rows)), "\n")
}

func routeOf(tables ...string) wire.RunRequest {
	return wire.RunRequest{RouteRequest: wire.RouteRequest{Tables: tables}}
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

// runsAsBuiltIn checks a route's count and rows against those of the statement that is shown for the built-in engine.
func (s *site) runsAsBuiltIn(engine string, count int, tables ...string) string {
	s.t.Helper()
	request := routeOf(tables...)
	request.SQL = "aurum"
	route := must(s.RunJoin(s.t.Context(), request)).Results[0]
	var got, want exactRows
	end := must(s.JoinRows(request).Each(s.t.Context(), &got))
	must(s.SQL(s.t.Context(), route.SQL.Statement, &want))
	wantText(s.t, got.String(), want.String())
	if run := route.Run; run.RanOn != engine || end.RanOn != engine || run.Rows != int64(count) || len(got.rows) != count ||
		len(run.FirstRows) != min(count, wire.FirstRows) || !slices.Contains(want.rows, string(run.FirstRows[0])) {
		s.t.Errorf("want %d rows on %s, got %d, %+v and %+v", count, engine, len(got.rows), run, end)
	}
	return got.String()
}

func (w *warehouse) engine() string { return w.address.Scheme }

func TestARouteRunsInItsDatabaseAndGivesTheBuiltInEnginesCells(t *testing.T) {
	onEachServer(t, func(t *testing.T, w *warehouse) {
		types := map[string]string{
			"postgres": "at timestamptz, raw bytea, tags text[], price money",
			"mysql":    "at timestamp(3) NULL, raw blob, tags set('a', 'b'), price decimal(6, 2) ZEROFILL",
		}
		tags := map[string]string{"postgres": "{a,b}", "mysql": "a,b"}
		w.run(`CREATE TABLE visits (id integer PRIMARY KEY, person integer, fine boolean, day date, share float4, wide decimal(30), code char(5),
			note varchar(20), secret varchar(20), ` + types[w.engine()] + `, FOREIGN KEY (person) REFERENCES people (id))`)
		for i := range 30 {
			w.run(fmt.Sprintf(`INSERT INTO visits VALUES (%d, %d, %t, '2024-02-%02d', 0.1, 12345678901234567890123, 'x', %s, 'Qxzzy', '2024-03-01 10:00:00.25', 'ab', '%s', 3.5)`,
				i, i%7+1, i%2 == 0, i%28+1, []string{"''", "NULL", "'NULL'", "'=é?'"}[i%4], tags[w.engine()]))
		}
		// In a federation, the catalog shows a name that looks like a value under another.
		w.config.Federation = &config.Federation{Listen: w.host.Address(port), Secret: secret, Bootstrap: true}
		w.run("ALTER TABLE visits RENAME COLUMN code TO " + map[string]string{"postgres": `"ana@example.org"`, "mysql": "`ana@example.org`"}[w.engine()])
		var log bytes.Buffer
		w.options.Logger = slog.New(slog.NewTextHandler(&log, nil))
		w.config.AllowSQL()
		w.config.Sources[0].Columns = []config.ColumnRule{{Match: "*:secret", Share: config.ShareNone}}
		w.start().ready(1)
		if rows := w.runsAsBuiltIn(w.engine(), 30, "visits", "people"); strings.Contains(rows, "Qxzzy") || strings.Contains(rows, "ana@") || !strings.Contains(rows, "=é?") {
			t.Error(rows)
		}
		w.stop()
		if text := log.String(); !strings.Contains(text, "source shop\" by=") || !strings.Contains(text, "count(*)") || strings.Contains(text, "é") || strings.Contains(text, "ana@") {
			t.Errorf("the log is %s", text)
		}
	})
}

func TestARouteKeepsToTheLimitsOfSQL(t *testing.T) {
	w := newWarehouse(t, "AURUM_TEST_POSTGRES")
	w.run(`CREATE TABLE events (id integer, person integer REFERENCES people, era text) PARTITION BY LIST (era);
		CREATE TABLE events_old PARTITION OF events FOR VALUES IN ('old'); CREATE TABLE events_new PARTITION OF events FOR VALUES IN ('new');
		INSERT INTO events SELECT i, i, CASE WHEN i <= 25 THEN 'new' ELSE 'old' END FROM generate_series(1, 60) i`)
	request, own := routeOf("events", "people"), &w.config.Sources[0]
	own.Exclude = []string{"public.events_old"}
	w.start().ready(1)
	_, err := w.RunJoin(t.Context(), request)
	wantRefusal(t, err, "SQL is off")
	restart := func() {
		w.stop()
		w.start().ready(1)
	}
	w.stop()
	own.SQL = true
	restart()
	w.runsAsBuiltIn("postgres", 25, "events", "people")

	w.stop()
	w.config.SQL.MaxRows = 5
	restart()
	if end := must(w.JoinRows(request).Each(t.Context(), new(exactRows))); !end.Truncated || end.Rows != 5 {
		t.Errorf("got %+v", end)
	}
	if run := must(w.RunJoin(t.Context(), request)).Results[0].Run; run.Rows != 25 || len(run.FirstRows) != 5 {
		t.Errorf("got %+v", run)
	}

	w.stop()
	own.Hours = time.Now().Add(2*time.Hour).Format("15:04") + "-" + time.Now().Add(3*time.Hour).Format("15:04")
	restart()
	_, err = w.RunJoin(t.Context(), request)
	wantRefusal(t, err, "only in its hours")
}

func TestAJoinStopsAtItsServer(t *testing.T) {
	onEachServer(t, func(t *testing.T, w *warehouse) {
		w.run(`CREATE TABLE visits (id integer PRIMARY KEY, person integer, FOREIGN KEY (person) REFERENCES people (id))`, `INSERT INTO visits SELECT id, id FROM people`)
		w.config.AllowSQL()
		w.config.SQL.MaxStatements = 1
		w.start().ready(1)
		sleeps, running := "pg_sleep(600) IS NOT NULL", `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND pid <> pg_backend_pid() AND query LIKE '%aurum_read%JOIN%'`
		if w.engine() == "mysql" {
			sleeps, running = "SLEEP(600 + id) = 0", `SELECT count(*) FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID() AND INFO LIKE '%aurum_read%JOIN%'`
		}
		slowDown := func() {
			w.run(`ALTER TABLE visits RENAME TO kept`, `CREATE VIEW visits AS SELECT * FROM kept WHERE `+sleeps)
		}
		slowDown()
		await := func(want int) {
			eventually(t, func() error {
				var got int
				if check(t, w.db.QueryRowContext(t.Context(), running).Scan(&got)); got != want {
					return fmt.Errorf("%d joins run, not %d", got, want)
				}
				return nil
			})
		}
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			_, err := w.RunJoin(ctx, routeOf("visits", "people"))
			ended <- err
		}()
		await(1)
		_, err := w.SQL(t.Context(), "SELECT 1", new(exactRows))
		wantRefusal(t, err, "sql.max_statements")
		if cancel(); <-ended == nil {
			t.Error("a cancelled join gave an answer")
		}
		await(0)

		w.stop()
		w.config.SQL.TimeLimit = time.Second
		w.run(`DROP VIEW visits`, `ALTER TABLE kept RENAME TO visits`)
		w.start().ready(1)
		slowDown()
		_, err = w.RunJoin(t.Context(), routeOf("visits", "people"))
		wantRefusal(t, err, "sql.time_limit")
		await(0)
	})
}

func TestARouteOverFilesIsTheOneThatWasShown(t *testing.T) {
	folder := t.TempDir()
	ports, trips := "port_code,town\n", "trip,from_port_code,to_port_code\n"
	for i := range 40 {
		ports += fmt.Sprintf("P%03dX,town %d\n", i, i)
		trips += fmt.Sprintf("t%d,P%03dX,P%03dX\nu%d,P%03[2]dX,\n", i, i, (i+7)%40, i)
	}
	check(t, os.WriteFile(filepath.Join(folder, "ports.csv"), []byte(ports), 0o600))
	check(t, os.WriteFile(filepath.Join(folder, "trips.csv"), []byte(trips), 0o600))
	s := newSite(t, "hq", memnet.New(0).Host(1), nil, folder)
	s.config.Federation = nil
	s.config.AllowSQL()
	s.start().ready(1)
	request := routeOf("trips", "ports")
	shown := must(s.Join(t.Context(), request.RouteRequest)).Results
	for i, route := range shown[:2] {
		want := map[string]int64{"from_port_code": 80, "to_port_code": 40}[route.Hops[0].From.Column]
		request.Route, request.RouteID = i+1, ""
		if end := must(s.JoinRows(request).Copy(t.Context(), io.Discard)); end.Rows != want || end.RanOn != "aurum" {
			t.Errorf("route %d gave %+v, want %d rows", i+1, end, want)
		}
		request.Route, request.RouteID = 2-i, route.ID
		if run := must(s.RunJoin(t.Context(), request)).Results[i].Run; run == nil || run.Rows != want {
			t.Errorf("route %s gave %+v, want %d rows", route.ID, run, want)
		}
	}
	check(t, os.WriteFile(filepath.Join(folder, "trips.csv"), []byte(strings.Replace(trips, "from_port_code,to_port_code", "start_port_code,end_port_code", 1)), 0o600))
	must(s.Refresh(t.Context(), wire.RefreshRequest{}))
	_, err := s.RunJoin(t.Context(), request)
	wantRefusal(t, err, "no longer among")
	request.Route, request.RouteID = 99, ""
	_, err = s.JoinRows(request).Copy(t.Context(), io.Discard)
	wantRefusal(t, err, "no route 99")
}

func TestARouteToAnotherSiteNeedsTrino(t *testing.T) {
	sites, folders := federate(t, memnet.New(1), 2)
	for _, s := range sites {
		s.config.AllowSQL()
		s.start()
	}
	converge(t, sites, loneGraph(t, folders))
	_, err := sites[0].RunJoin(t.Context(), routeOf("itemb", "itemc"))
	wantRefusal(t, err, "trino_cluster.url")
}
