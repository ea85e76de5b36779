package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"aurum/agent/client"
	"aurum/agent/wire"
)

// joinTarget is the most time that a join inside one database may take, in that of the database's own client.
const joinRows, joinTarget = 1_000_000, 1.5

// joinTables takes the counts of customers and of orders.
const joinTables = `
	CREATE UNLOGGED TABLE customers (id integer PRIMARY KEY, name text, city text, since date) WITH (autovacuum_enabled = off);
	INSERT INTO customers SELECT i, 'customer ' || md5(i::text), 'city ' || i %% 300, DATE '2015-01-01' + i %% 3000 FROM generate_series(1, %[1]d) i;
	CREATE UNLOGGED TABLE orders (id integer PRIMARY KEY, customer_id integer, total numeric(10, 2), state text, placed timestamp) WITH (autovacuum_enabled = off);
	INSERT INTO orders SELECT i, i::bigint * 7919 %% %[1]d + 1, i %% 99991 / 100.0, (ARRAY['open', 'paid', 'sent'])[i %% 3 + 1],
		TIMESTAMP '2020-01-01' + i * INTERVAL '61 seconds' FROM generate_series(1, %[2]d) i;
	ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers;
	ANALYZE`

func joinInPostgres(ctx context.Context, env Env) ([]Figure, error) {
	if env.Aurumctl == "" || env.Aurumd == "" || env.Psql == "" {
		return nil, SkipError{"aurumctl, aurumd and psql"}
	}
	return inNewDatabase(ctx, env, racePsql)
}

// racePsql gives psql the statement that Aurum shows for the route.
func racePsql(ctx context.Context, env Env, address *url.URL) ([]Figure, error) {
	rows, withPassword := env.scaled(joinRows), address.String()
	password, hasPassword := address.User.Password()
	if hasPassword { // other users can read a command line
		address.User = url.User(address.User.Username())
	}
	run := func(output *[]byte, program string, args ...string) func() error {
		return func() (err error) {
			command := exec.CommandContext(ctx, program, args...)
			if hasPassword {
				command.Env = append(os.Environ(), "PGPASSWORD="+password)
			}
			*output, err = programOutput(command)
			return err
		}
	}
	var ours, theirs []byte
	psql := func(args ...string) func() error {
		return run(&theirs, env.Psql, append([]string{"--no-psqlrc", "--csv", "--dbname", address.String()}, args...)...)
	}
	env.say("loading %d orders", rows)
	if err := psql("-c", fmt.Sprintf(joinTables, max(rows/10, 1), rows))(); err != nil {
		return nil, err
	}
	running, err := startDaemonOn(ctx, env, fmt.Sprintf("{name: shop, url: %q, sql: true}", strings.ReplaceAll(withPassword, "$", "$$")))
	if err != nil {
		return nil, err
	}
	defer running.stop()
	if _, err := running.Wait(ctx, client.WaitOptions{Members: 1}); err != nil {
		return nil, err
	}
	routes, err := running.Join(ctx, wire.RouteRequest{Tables: []string{"orders", "customers"}, SQL: "postgres"})
	if err != nil {
		return nil, err
	} else if len(routes.Results) == 0 {
		return nil, errors.New("no route joins the orders with their customers")
	}
	statement := routes.Results[0].SQL.Statement
	join := []string{"--addr", running.address, "join", "orders", "customers", "--run"}
	files := []string{filepath.Join(env.Dir, "ours.csv"), filepath.Join(env.Dir, "theirs.csv")}
	times, err := env.race(
		run(&ours, env.Aurumctl, append(join, "-o", files[0])...), psql("-c", statement, "-o", files[1]),
		run(&ours, env.Aurumctl, append(join, "--format", "json")...),
		psql("-c", fmt.Sprint(statement, " LIMIT ", wire.FirstRows), "-c", "SELECT count(*) FROM ("+statement+") AS joined"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if written, err := os.ReadFile(file); err != nil || bytes.Count(written, []byte("\n")) != rows+1 {
			return nil, errors.Join(fmt.Errorf("%s does not hold %d rows", filepath.Base(file), rows), err)
		}
	}
	if !bytes.Contains(ours, fmt.Appendf(nil, `{"rows":%d,"ran_on":"postgres"`, rows)) {
		return nil, fmt.Errorf("the route did not count %d rows in PostgreSQL", rows)
	}
	var figures []Figure
	for i, work := range []string{"written as CSV", "counted, with its first rows"} {
		whole, own := times[2*i].Seconds(), times[2*i+1].Seconds()
		figures = append(figures, Figure{
			Work:   fmt.Sprintf("a join of %d rows inside PostgreSQL, %s", rows, work),
			Result: fmt.Sprintf("%.2f× the time of psql (%.2f s against %.2f s)", whole/own, whole, own),
			Target: fmt.Sprintf("at most %.1f×", joinTarget),
			Holds:  whole <= joinTarget*own,
			Values: map[string]float64{"ratio": whole / own, "aurum_seconds": whole, "psql_seconds": own},
		})
	}
	return figures, nil
}
