package sql

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// generatedLake fills three tables with few values and many nulls, and returns the script that does so in DuckDB.
func generatedLake(random *rand.Rand) (*lake, string) {
	const columns = "k integer, n integer, word text, ok boolean, day date, seen timestamp"
	l, script := newLake(), ""
	for name, count := range []int{40, 25, 10} {
		table := string(rune('a' + name))
		script += fmt.Sprintf("CREATE TABLE %s (%s);\n", table, columns)
		rows := make([][]any, count)
		for i := range rows {
			day := func() string { return fmt.Sprint("2024-01-1", random.IntN(4)) }
			rows[i] = []any{random.IntN(12), random.IntN(5), []string{"", "007", "7", "é", "Z"}[random.IntN(5)],
				random.IntN(2) == 0, day(), fmt.Sprintf("%s 0%d:00:00", day(), random.IntN(2))}
			literals := make([]string, len(rows[i]))
			for j, cell := range rows[i] {
				if literals[j] = fmt.Sprintf("'%v'", cell); random.IntN(6) == 0 {
					rows[i][j], literals[j] = nil, "NULL"
				}
			}
			script += fmt.Sprintf("INSERT INTO %s VALUES (%s);\n", table, strings.Join(literals, ", "))
		}
		l.add(table, columns, rows...)
	}
	return l, script
}

func generatedQuery(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	test := func(aliases ...string) string {
		alias, op := pick(aliases...), pick("=", "<", "<=", ">", ">=", "<>")
		return alias + pick(".n "+op+" 2", ".k "+op+" 4.5", ".word "+op+" '7'", ".ok = TRUE", ".day "+op+" '2024-01-12'",
			".seen "+op+" '2024-01-12'", ".n IS NULL", ".n IN (1, 3)", ".k BETWEEN 2 AND 8")
	}
	table := func() string { return pick("a", "b", "c") }
	join := func() string { return pick(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ") + table() }
	on := pick("x.k = y.k", "x.word = y.word", "x.day = y.seen", "x.k < y.n", "x.k = y.k AND x.n = y.n")
	from := " FROM " + table() + " x"
	inner := " FROM " + table() + " y WHERE " + test("y")
	return pick(
		"SELECT x.*"+from+" WHERE "+test("x")+pick(" AND ", " OR ")+test("x"),
		"SELECT x.k, y.word, y.ok"+from+join()+" y ON "+on+" AND "+test("x", "y"),
		"SELECT x.day, y.n"+from+join()+" y ON "+on+" AND "+test("x", "y")+" WHERE "+test("x", "y"),
		"SELECT x.n, z.seen"+from+join()+" y ON "+on+" AND "+test("x", "y")+join()+" z ON z.k = y.n AND "+test("x", "y", "z")+" WHERE "+test("x", "y", "z"),
		"SELECT x.word, count(*), count(DISTINCT y.n), max(y.k)"+from+join()+" y ON "+on+" WHERE "+test("x", "y")+" GROUP BY 1",
		"SELECT x.k, (SELECT count(*)"+inner+" AND "+on+" AND "+test("x")+")"+from,
		"SELECT x.k"+from+" WHERE "+pick("", "NOT ")+"EXISTS (SELECT 1"+inner+" AND "+on+")",
		"SELECT x.k"+from+" WHERE x.k "+pick("", "NOT ")+"IN (SELECT y.n"+inner+") AND "+test("x"),
		"SELECT x.word"+from+" WHERE "+test("x")+pick(" UNION ALL", " UNION", " EXCEPT", " INTERSECT")+" SELECT y.word"+inner,
		"WITH w AS (SELECT y.*"+inner+") SELECT x.k, y.n FROM w x LEFT JOIN w y ON "+on+" WHERE "+test("x"),
	)
}

func TestAnswersEqualDuckDBs(t *testing.T) {
	duckDB, err := exec.LookPath("duckdb")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs duckdb")
	}
	random := rand.New(rand.NewPCG(8, 8))
	l, script := generatedLake(random)
	statements := make([]string, 400)
	for i := range statements {
		statements[i] = generatedQuery(random)
		script += fmt.Sprintf("SELECT coalesce(to_json(list(json_array(*COLUMNS(*)))), '[]') FROM (%s);\n", statements[i])
	}
	command := exec.CommandContext(t.Context(), duckDB, "-list", "-noheader", "-bail")
	command.Stdin = strings.NewReader(script)
	output, err := command.CombinedOutput()
	answers := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	if err != nil || len(answers) != len(statements) {
		t.Fatalf("%v: %s", err, output[max(0, len(output)-1000):])
	}
	sorted := func(rows [][]any) (lines []string) {
		for _, row := range rows {
			line, _ := json.Marshal(row)
			lines = append(lines, string(line))
		}
		slices.Sort(lines)
		return lines
	}
	for i, statement := range statements {
		var want [][]any
		if err := json.Unmarshal(answers[i], &want); err != nil {
			t.Fatal(err)
		}
		got, summary, err := l.run(t, statement, Limits{})
		if err != nil || !slices.Equal(sorted(got.rows), sorted(want)) {
			t.Errorf("%s: %v\ngot  %.300s\nwant %.300s", statement, err, fmt.Sprint(sorted(got.rows)), fmt.Sprint(sorted(want)))
		}
		for j, scan := range summary.Scans {
			if slices.ContainsFunc(summary.Scans[:j], func(s Scan) bool { return s.Table == scan.Table }) {
				t.Errorf("%s read %s twice", statement, scan.Table)
			}
		}
	}
}
