package rowfile

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent/wire"
)

// askDuckDB writes the rows, and runs a query in which t is their file.
func askDuckDB(t *testing.T, columns []wire.SQLColumn, rows [][]any, query string) string {
	t.Helper()
	duckdb, err := exec.LookPath("duckdb")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("duckdb is not installed")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	file, err := os.Create(filepath.Join(t.TempDir(), "t.parquet"))
	check(err)
	defer file.Close()
	writer, err := Parquet.NewWriter(file, t.TempDir())
	check(err)
	defer writer.Close()
	check(writer.Columns(columns))
	for _, row := range rows {
		check(writer.Row(row))
	}
	check(writer.Flush())
	command := exec.CommandContext(t.Context(), duckdb, "-list", "-noheader", "-nullvalue", "NULL", "-c", "CREATE VIEW t AS FROM 't.parquet'; "+query)
	command.Dir = filepath.Dir(file.Name())
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s%v", output, err)
	}
	return strings.TrimSpace(string(output))
}

const listColumns = "SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE t); "

func TestDuckDBReadsEveryValueBack(t *testing.T) {
	columns := []wire.SQLColumn{
		{Name: "z"}, {Name: "Z"}, {Name: "z_2"}, {Name: "day", Type: "date"}, {Name: "at", Type: "timestamp"},
		{Name: "ok"}, {Name: "raw"}, {Name: "dirty", Type: "date"}, {Name: "none", Type: "integer"},
	}
	got := askDuckDB(t, columns, [][]any{
		{int64(math.MaxInt64), int64(1), int64(1<<53 + 1), "1969-12-31", "2024-02-29 01:02:03.5", true, []byte{0, 255}, "2024-01-01", nil},
		{nil, math.NaN(), 0.5, nil, nil, false, "a", "soon", nil},
	}, listColumns+"FROM t")
	want := `z BIGINT, Z_3 DOUBLE, z_2 VARCHAR, day DATE, at TIMESTAMP, ok BOOLEAN, raw BLOB, dirty VARCHAR, none BIGINT
9223372036854775807|1.0|9007199254740993|1969-12-31|2024-02-29 01:02:03.5|true|\x00\xFF|2024-01-01|NULL
NULL|nan|0.5|NULL|NULL|false|a|soon|NULL`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnEmptyResultKeepsItsColumns(t *testing.T) {
	got := askDuckDB(t, []wire.SQLColumn{{Name: "b", Type: "number"}, {Name: "a"}}, nil, listColumns+"SELECT count(*) FROM t")
	if got != "b DOUBLE, a VARCHAR\n0" {
		t.Errorf("got %s", got)
	}
}
