package bench

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"aurum/agent/client"
)

// sqlTarget is the most time that a statement may take, in DuckDB's.
const sqlRows, sqlTarget = 1_000_000, 5

// sqlQuestions have answers in whole numbers and text, which both engines spell alike.
var sqlQuestions = []struct{ work, statement string }{
	{"a filter", `SELECT receipt, units FROM "sales.csv" WHERE units > 48 AND state = 'paid' AND sold >= '2020-01-01' ORDER BY receipt`},
	{"an aggregate", `SELECT carrier, state, count(*) AS n, sum(units) AS units FROM "sales.csv" GROUP BY 1, 2 ORDER BY 1, 2`},
	{"a join of two tables", `SELECT count(*) AS n, sum(s.units * r.units) AS units FROM "sales.csv" s JOIN "returns.csv" r USING (receipt)`},
}

func sqlWorkloads() []Workload {
	return []Workload{
		{Name: "sql", Summary: "a filter, an aggregate and a join over CSV files, beside DuckDB", run: raceSQL},
		{Name: "join-postgres", Summary: "a route that runs inside PostgreSQL, beside psql", run: joinInPostgres},
	}
}

func raceSQL(ctx context.Context, env Env) ([]Figure, error) {
	if env.Aurumctl == "" || env.Aurumd == "" || env.DuckDB == "" {
		return nil, SkipError{"aurumctl, aurumd and duckdb"}
	}
	rows, lake := env.scaled(sqlRows), filepath.Join(env.Dir, "lake")
	env.say("writing two tables of %d rows", rows)
	if err := os.Mkdir(lake, 0o700); err != nil {
		return nil, err
	}
	columns := slices.DeleteFunc(salesColumnsWithUnique(rows), func(c salesColumn) bool {
		return !slices.Contains([]string{"receipt", "units", "state", "sold", "carrier"}, c.name)
	})
	for seed, name := range []string{"sales.csv", "returns.csv"} {
		if _, err := writeSales(filepath.Join(lake, name), columns, rows, uint64(seed)); err != nil {
			return nil, err
		}
	}
	running, err := startDaemon(ctx, env, lake, true)
	if err != nil {
		return nil, err
	}
	defer running.stop()
	if _, err := running.Wait(ctx, client.WaitOptions{Members: 1}); err != nil {
		return nil, err
	}
	ask := func(answer *[][]string, program string, args ...string) func() error {
		return func() error {
			command := exec.CommandContext(ctx, program, args...)
			command.Dir, command.Env = lake, append(os.Environ(), "TMPDIR="+env.Dir, "TMP="+env.Dir)
			output, err := programOutput(command)
			if err == nil {
				*answer, err = csv.NewReader(bytes.NewReader(output)).ReadAll()
			}
			return err
		}
	}
	var figures []Figure
	for _, question := range sqlQuestions {
		var ours, theirs [][]string
		times, err := env.race(
			ask(&ours, env.Aurumctl, "--addr", running.address, "sql", "--format", "csv", question.statement),
			ask(&theirs, env.DuckDB, "-csv", "-c", question.statement))
		if err != nil {
			return nil, err
		}
		if !slices.EqualFunc(ours, theirs, slices.Equal) {
			return nil, fmt.Errorf("aurumctl and DuckDB answer %s differently", question.work)
		}
		whole, duckDB := times[0].Seconds(), times[1].Seconds()
		figures = append(figures, Figure{
			Work:   fmt.Sprintf("SQL, %s of %d rows", question.work, rows),
			Result: fmt.Sprintf("%.1f× DuckDB's time (%.2f s against %.2f s)", whole/duckDB, whole, duckDB),
			Target: fmt.Sprintf("at most %d×", sqlTarget),
			Holds:  whole <= sqlTarget*duckDB,
			Values: map[string]float64{"ratio": whole / duckDB, "aurum_seconds": whole, "duckdb_seconds": duckDB},
		})
	}
	return figures, nil
}
