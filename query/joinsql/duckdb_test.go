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

	"aurum/profile"
	"aurum/profile/source"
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
			place := joinsql.Place{Kind: joinsql.InFiles, File: filepath.Join(folder, table+ending)}
			place.Storage.Columns = map[string]profile.ColumnStorage{}
			columns := tableNamed(table).columns
			for i, c := range columns {
				place.Storage.Columns[c.name] = profile.ColumnStorage{Position: i, AsText: c.stored == text}
			}
			if ending == ".csv.gz" {
				place.Storage.Layout = source.Layout{Separator: ",", Quote: `"`, Header: true, Width: len(columns)}
			}
			return table + ending, place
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
