package joinsql_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/joinsql"
)

func duckdb(t *testing.T, folder, script string) ([][]string, error) {
	if _, err := exec.LookPath("duckdb"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("duckdb is not on PATH")
	}
	var complaint bytes.Buffer
	command := exec.CommandContext(t.Context(), "duckdb", "-csv", "-nullvalue", "", "-c", script)
	command.Dir, command.Stderr = folder, &complaint
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, &complaint)
	}
	return csv.NewReader(bytes.NewReader(output)).ReadAll()
}

func TestDuckDBRunsTheJoinsOnFiles(t *testing.T) {
	for _, ending := range []string{".csv.gz", ".json", ".parquet"} {
		folder := t.TempDir()
		var script []string
		for _, table := range tables {
			file := strings.ReplaceAll(table.name, "'", "''") + ending
			script = append(append(script, table.creation(joinsql.DuckDB)...), fmt.Sprintf("COPY %s TO '%s'", joinsql.DuckDB.Quote(table.name), file))
		}
		// The brackets in a file's name, taken as a pattern, would match this file instead.
		script = append(script, `COPY (SELECT 1) TO 'or.de"r`+"`"+`s ''x'' 1`+ending+`'`)
		_, err := duckdb(t, folder, strings.Join(script, ";"))
		check(t, err)
		where := func(table string) (string, joinsql.Place) {
			return table + ending, joinsql.Place{Kind: joinsql.InFiles, File: filepath.Join(folder, table+ending)}
		}
		runExamples(t, joinsql.DuckDB, where, func(written joinsql.SQL) ([][]string, error) { return duckdb(t, "", written.Statement) })
	}
}

func TestDuckDBRunsTheJoinsOnExtracts(t *testing.T) {
	where := func(table string) (string, joinsql.Place) { return table + ".csv", joinsql.Place{} }
	runExamples(t, joinsql.Extracts, where, func(written joinsql.SQL) ([][]string, error) {
		var script []string
		for _, extract := range written.Extracts {
			at := slices.IndexFunc(tables, func(t table) bool { return t.name+".csv" == extract.Table.Table })
			owned := tables[at]
			owned.name = extract.Table.String()
			script = append(append(script, owned.creation(joinsql.DuckDB)...), fmt.Sprintf("COPY (%s) TO '%s'", extract.Statement, extract.File))
		}
		return duckdb(t, t.TempDir(), strings.Join(append(script, written.Statement), ";"))
	})
}

func TestDuckDBReadsNestedFieldsPartsAndWrittenNulls(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"people.jsonl":                `{"home": {"zip": 7}, "a.b": "Ann"}`,
		"visits/year=2024/part-0.csv": "zip,count\n7,1\nN/A,2\n",
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	people, visits := id("people.jsonl"), id("visits")
	written := joinsql.Write(joinsql.Join{
		Steps: []joinsql.Step{{Pairs: []joinsql.Pair{{From: catalog.ColumnID{TableID: people, Column: "home.zip"}, To: catalog.ColumnID{TableID: visits, Column: "zip"}}}}},
		Tables: map[catalog.TableID]joinsql.Table{
			people: {
				Table: &catalog.Table{ID: people, Rows: 1, Columns: []catalog.Column{{Name: "home.zip", Type: catalog.Integer}, {Name: "a.b", Type: catalog.Text}}},
				Place: joinsql.Place{Kind: joinsql.InFiles, File: "people.jsonl"},
			},
			visits: {
				Table: &catalog.Table{ID: visits, Rows: 2, Columns: []catalog.Column{{Name: "zip", Type: catalog.Integer, Nulls: 1}, {Name: "year", Type: catalog.Integer}}},
				Place: joinsql.Place{Kind: joinsql.InFiles, File: "visits", PartEnding: ".csv"},
			},
		},
	}, joinsql.DuckDB)
	got, err := duckdb(t, folder, written.Statement)
	if want := "[[home.zip a.b zip year] [7 Ann 7 2024]]"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v; want %s, from\n%s", got, err, want, written.Statement)
	}
}
