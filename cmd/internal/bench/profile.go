package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The sizes and targets of profiling.
const (
	salesRows        = 3_000_000
	smallSalesTables = 500
	smallSalesRows   = 3000
	hugeSalesFactor  = 10
	profileCapBytes  = 512_000_000

	csvSpeedTarget     = 4.0
	parquetSpeedTarget = 0.7
	copyTimeTarget     = 2.0
	hugeTimeTarget     = 12.0
	twoCoresTarget     = 1.7
)

func profileWorkloads() []Workload {
	needingAurumctl := func(run func(context.Context, Env) ([]Figure, error)) func(context.Context, Env) ([]Figure, error) {
		return func(ctx context.Context, env Env) ([]Figure, error) {
			if env.Aurumctl == "" {
				return nil, SkipError{"aurumctl"}
			}
			return run(ctx, env)
		}
	}
	return []Workload{
		{Name: "csv", Summary: "one large CSV file, beside DuckDB", run: needingAurumctl(profileCSV)},
		{Name: "parquet", Summary: "the same table as Parquet, beside DuckDB", run: needingAurumctl(profileParquet)},
		{Name: "lakehouse", Summary: "Delta Lake and Iceberg tables, beside their Parquet files alone", run: needingAurumctl(profileLakehouse)},
		{Name: "postgres", Summary: "the same table in PostgreSQL, beside COPY", run: needingAurumctl(profilePostgres)},
		{Name: "huge", Summary: "ten times the rows, with a unique column, in 512 MB", run: needingAurumctl(profileHuge)},
		{Name: "cores", Summary: "two cores against one, on one table and on many", run: needingAurumctl(profileCores)},
	}
}

func (e Env) largeSales() (salesTable, error) {
	rows := e.scaled(salesRows)
	e.say("writing %d rows", rows)
	return writeSales(filepath.Join(e.Dir, "sales.csv"), salesColumns(rows), rows, 0)
}

func profileCSV(ctx context.Context, env Env) ([]Figure, error) {
	if env.DuckDB == "" {
		return nil, SkipError{"duckdb"}
	}
	table, err := env.largeSales()
	if err != nil {
		return nil, err
	}
	return raceSummarize(ctx, env, table, "CSV", csvSpeedTarget)
}

func profileParquet(ctx context.Context, env Env) ([]Figure, error) {
	if env.DuckDB == "" {
		return nil, SkipError{"duckdb"}
	}
	table, err := env.largeSales()
	if err != nil {
		return nil, err
	}
	convert := "CREATE TABLE sales " + table.definition() + "; COPY sales FROM 'sales.csv' (HEADER); COPY sales TO 'sales.parquet'"
	if _, err := env.askDuckDB(ctx, convert); err != nil {
		return nil, err
	}
	table.path = filepath.Join(env.Dir, "sales.parquet")
	return raceSummarize(ctx, env, table, "Parquet", parquetSpeedTarget)
}

func (e Env) askDuckDB(ctx context.Context, sql string) ([]byte, error) {
	command := exec.CommandContext(ctx, e.DuckDB, "-json", "-c", sql)
	command.Dir = e.Dir
	return programOutput(command)
}

// raceSummarize times the whole job and DuckDB's SUMMARIZE on a file in env.Dir.
func raceSummarize(ctx context.Context, env Env, table salesTable, format string, target float64) ([]Figure, error) {
	file, err := os.Stat(table.path)
	if err != nil {
		return nil, err
	}
	times, err := env.race(
		func() error { return table.profileWith(env.describeSales(ctx, table.path)) },
		func() error {
			answer, err := env.askDuckDB(ctx, "SUMMARIZE FROM '"+file.Name()+"'")
			if err != nil {
				return err
			}
			var columns []struct{ Count int }
			if err := json.Unmarshal(answer, &columns); err != nil {
				return fmt.Errorf("DuckDB's answer: %w", err)
			}
			if len(columns) != len(table.columns) || columns[0].Count != table.rows {
				return errors.New("DuckDB did not summarise the whole table")
			}
			return nil
		})
	if err != nil {
		return nil, err
	}
	ours, theirs, megabytes := times[0].Seconds(), times[1].Seconds(), float64(file.Size())/1e6
	return []Figure{{
		Work:   fmt.Sprintf("the whole job on %d rows of %s (%.0f MB)", table.rows, format, megabytes),
		Result: fmt.Sprintf("%.2f× DuckDB's speed (%.2f s against %.2f s)", theirs/ours, ours, theirs),
		Target: fmt.Sprintf("at least %.1f×", target),
		Holds:  theirs/ours >= target,
		Values: map[string]float64{"aurum_s": ours, "duckdb_s": theirs, "megabytes": megabytes, "ratio": theirs / ours},
	}}, nil
}

// describeSales returns a command that profiles a source, builds its graph, and describes the table named sales.
func (e Env) describeSales(ctx context.Context, source string) *exec.Cmd {
	command := exec.CommandContext(ctx, e.Aurumctl, "--format", "json", "--local", source, "describe", "sales")
	command.Env = append(os.Environ(), "TMPDIR="+e.Dir, "TMP="+e.Dir)
	return command
}

// profileWith runs a command from describeSales, and checks every count against the generator's.
func (t salesTable) profileWith(command *exec.Cmd) error {
	output, err := programOutput(command)
	if err != nil {
		return err
	}
	var answer struct {
		Complete bool
		Results  []struct {
			Column         string
			Rows, Distinct int
		}
	}
	if err := json.Unmarshal(output, &answer); err != nil {
		return fmt.Errorf("aurumctl's answer: %w", err)
	}
	if !answer.Complete || len(answer.Results) != len(t.columns) {
		return fmt.Errorf("aurumctl's answer is incomplete, with %d of %d columns", len(answer.Results), len(t.columns))
	}
	for _, got := range answer.Results {
		if want := t.distinct[got.Column]; got.Rows != t.rows || got.Distinct != want {
			return fmt.Errorf("aurumctl found %d rows and %d distinct values in %s, not %d and %d", got.Rows, got.Distinct, got.Column, t.rows, want)
		}
	}
	return nil
}

// programOutput runs a command. Its error quotes the first line of the program's complaint.
func programOutput(command *exec.Cmd) ([]byte, error) {
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint, _, _ := strings.Cut(strings.TrimSpace(string(failure.Stderr)), "\n")
		return nil, fmt.Errorf("%s: %w: %s", filepath.Base(command.Path), err, complaint)
	}
	return output, err
}
