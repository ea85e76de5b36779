package lineage

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/catalog"
)

var (
	schema     = map[string][]string{"t": {"id", "a", "b"}, "u": {"id", "c", "d"}, "v": {"k"}, "odd name": {"É", "é", "left"}}
	errNoTable = errors.New("no such table")
)

func columnsIn(table string) (catalog.TableID, []string, error) {
	if columns := schema[fold(table)]; columns != nil {
		return catalog.TableID{Site: "hq", Source: "db", Table: fold(table)}, columns, nil
	}
	return catalog.TableID{}, nil, errNoTable
}

func short(columns []catalog.ColumnID) (names []string) {
	for _, column := range columns {
		names = append(names, column.Table+"."+column.Column)
	}
	return names
}

func summary(a *Analysis) string {
	var parts []string
	for _, column := range a.Columns {
		parts = append(parts, column.Name+"="+strings.Join(short(column.Origins), "+"))
	}
	return strings.Join(slices.Concat(parts, []string{"|"}, short(a.Conditions)), " ")
}

// Idle lists the columns that SQLite reads and that decide nothing.
var traces = []struct{ statement, want, idle string }{
	{statement: `SELECT A, b AS x, a + b y, 'secret', 1 one, true FROM T;`, want: "a=t.a x=t.b y=t.a+t.b = one= = |"},
	{statement: `SELECT *, q.* FROM v, t q`, want: "k=v.k id=t.id a=t.a b=t.b id=t.id a=t.a b=t.b |"},
	{statement: "SELECT [É], `é`, 'o'.left /* a */ FROM \"odd name\" o -- b", want: "É=odd name.É é=odd name.é left=odd name.left |"},
	{statement: `SELECT CASE a WHEN 1 THEN CAST(b AS decimal(9, 2)) ELSE -id END x FROM t`, want: "x=t.a+t.b+t.id |"},
	{statement: `SELECT 1 x FROM t WHERE a NOT BETWEEN 1e3 AND x'00' OR b IS NOT DISTINCT FROM .5 AND id NOT NULL`, want: "x= | t.a t.b t.id"},
	{statement: `SELECT a, c FROM t LEFT OUTER JOIN u ON t.id = u.id WHERE d LIKE 'x' ESCAPE '\'`, want: "a=t.a c=u.c | t.id u.d u.id"},
	{statement: `SELECT * FROM t FULL JOIN u USING (id)`, want: "id=t.id+u.id a=t.a b=t.b c=u.c d=u.d | t.id u.id"},
	{statement: `SELECT id, u.id x FROM t NATURAL RIGHT JOIN u`, want: "id=t.id+u.id x=u.id | t.id u.id"},
	{statement: `SELECT k, c FROM v JOIN (t JOIN u ON a = d) ON k = b`, want: "k=v.k c=u.c | t.a t.b u.d v.k", idle: "t.id u.id"},
	{statement: `SELECT a, count(*) n, sum(DISTINCT b) FILTER (WHERE id > 0) s FROM t GROUP BY 1 HAVING n > 1`, want: "a=t.a n= s=t.b+t.id | t.a"},
	{statement: `SELECT rank() OVER (w ORDER BY b ROWS 1 PRECEDING) r FROM t WINDOW w AS (PARTITION BY a)`, want: "r=t.a+t.b |"},
	{statement: `SELECT group_concat(a ORDER BY b DESC) g FROM t`, want: "g=t.a+t.b |"},
	{statement: `SELECT a b FROM t WHERE b > 0`, want: "b=t.a | t.b"},
	{statement: `SELECT a b FROM t ORDER BY b NULLS LAST LIMIT (SELECT k FROM v)`, want: "b=t.a | t.a v.k"},
	{statement: `SELECT a FROM t UNION SELECT c FROM u EXCEPT SELECT k FROM v`, want: "a=t.a+u.c | v.k"},
	{statement: `SELECT a, b FROM t UNION ALL SELECT c, d FROM u ORDER BY b`, want: "a=t.a+u.c b=t.b+u.d | t.b u.d"},
	{statement: `SELECT (SELECT c FROM u WHERE id = t.id) x FROM t`, want: "x=t.id+u.c+u.id |"},
	{statement: `SELECT a FROM t WHERE b IN (SELECT c FROM u) AND id NOT IN v`, want: "a=t.a | t.b t.id u.c v.k"},
	{statement: `SELECT a x FROM t WHERE NOT EXISTS (SELECT d FROM u WHERE c = x)`, want: "x=t.a | t.a u.c", idle: "u.d"},
	{statement: `SELECT x FROM (SELECT a x, b FROM t WHERE id > 0)`, want: "x=t.a | t.id", idle: "t.b"},
	{statement: `SELECT a FROM (SELECT DISTINCT a, b FROM t)`, want: "a=t.a | t.b"},
	{statement: `SELECT a FROM (SELECT a, max(b) FROM t)`, want: "a=t.a | t.b"},
	{statement: `SELECT "id:1" x, "a || 'secret'" FROM (SELECT t.id, u.id, a || 'secret' FROM t, u)`, want: "x=u.id =t.a |", idle: "t.id"},
	{statement: `WITH p AS (SELECT * FROM t), t(x) AS (SELECT k FROM v) SELECT * FROM p`, want: "x=v.k |"},
	{statement: `WITH p AS (SELECT id) SELECT (SELECT * FROM p) x, (SELECT (SELECT * FROM p) FROM u) y FROM t`, want: "x=t.id y=u.id |"},
	{
		statement: `WITH RECURSIVE r(x, y, z) AS (SELECT a, 0, 0 FROM t UNION ALL SELECT k, x, y FROM r, v WHERE z < 9) SELECT z FROM r`,
		want:      "z=t.a+v.k | t.a v.k",
	},
	{statement: `SELECT j.value FROM t, json_each(a) j`, want: "value=t.a |"},
	{statement: `VALUES (1, 2), ((SELECT k FROM v), 3)`, want: "column1=v.k column2= |"},
}

func TestOriginsAndConditions(t *testing.T) {
	for _, c := range traces {
		analysis, err := Analyze(c.statement, columnsIn)
		if err != nil {
			t.Errorf("%s: %v", c.statement, err)
		} else if got := summary(analysis); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.statement, got, c.want)
		}
	}
}

func TestNamesAreReadAsTheEngineReadsThem(t *testing.T) {
	columnsOf := func(table string) (catalog.TableID, []string, error) {
		return catalog.TableID{Table: table}, []string{"id", "ID"}, nil
	}
	analysis, err := Analyze(`SELECT (SELECT pay.id_1 FROM pay.csv) x, hr.staff.id FROM hr.staff, other pay`, columnsOf)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := summary(analysis), "x=pay.csv.ID id=hr.staff.id |"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func openSchema(t *testing.T) *sqlite3.Conn {
	t.Helper()
	db, err := sqlite3.Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	for table, columns := range schema {
		if err := db.Exec(fmt.Sprintf(`CREATE TABLE "%s" ("%s")`, table, strings.Join(columns, `", "`))); err != nil {
			t.Fatal(err)
		}
	}
	return db
}

func TestSplicedStatementsThatSQLiteTakesAreTraced(t *testing.T) {
	db, random, taken := openSchema(t), rand.New(rand.NewPCG(1, 2)), 0
	for range 10_000 {
		words, other := strings.Fields(traces[random.IntN(len(traces))].statement), strings.Fields(traces[random.IntN(len(traces))].statement)
		at, from := 1+random.IntN(len(words)), random.IntN(len(other))
		words = slices.Replace(words, at, min(at+random.IntN(3), len(words)), other[from:min(from+random.IntN(4), len(other))]...)
		statement := strings.Join(words, " ")
		analysis, traceErr := Analyze(statement, columnsIn)
		prepared, tail, err := db.Prepare(statement)
		if err != nil {
			continue
		}
		width := prepared.ColumnCount()
		prepared.Close()
		if taken++; tail == "" && (traceErr != nil || len(analysis.Columns) != width) {
			t.Errorf("%s: SQLite gives %d columns, and tracing %+v, %v", statement, width, analysis, traceErr)
		}
	}
	if taken < 1000 {
		t.Errorf("SQLite took only %d statements", taken)
	}
}

func TestLineageHoldsWhatSQLiteReads(t *testing.T) {
	db := openSchema(t)
	var reads []string
	err := db.SetAuthorizer(func(action sqlite3.AuthorizerActionCode, table, column, _, _ string) sqlite3.AuthorizerReturnCode {
		if action == sqlite3.AUTH_READ && slices.Contains(schema[table], column) {
			reads = append(reads, table+"."+column)
		}
		return sqlite3.AUTH_OK
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range traces {
		reads = nil
		prepared, _, err := db.Prepare(c.statement)
		analysis, traceErr := Analyze(c.statement, columnsIn)
		if err != nil || traceErr != nil {
			t.Errorf("%s: %v, %v", c.statement, err, traceErr)
			continue
		}
		if prepared.ColumnCount() != len(analysis.Columns) {
			t.Fatalf("%s: SQLite gives %d columns", c.statement, prepared.ColumnCount())
		}
		traced := append(short(analysis.Conditions), strings.Fields(c.idle)...)
		for i, column := range analysis.Columns {
			traced = append(traced, short(column.Origins)...)
			if column.Name != "" && column.Name != prepared.ColumnName(i) {
				t.Errorf("%s: SQLite calls %s %s", c.statement, column.Name, prepared.ColumnName(i))
			}
		}
		prepared.Close()
		for _, read := range reads {
			if !slices.Contains(traced, read) {
				t.Errorf("%s: SQLite also reads %s", c.statement, read)
			}
		}
		// The authorizer is not asked about the columns that USING and NATURAL compare.
		merges := strings.Contains(c.statement, "USING") || strings.Contains(c.statement, "NATURAL")
		for _, column := range traced {
			if !merges && !slices.Contains(reads, column) {
				t.Errorf("%s: SQLite does not read %s", c.statement, column)
			}
		}
	}
}

func TestWhatCannotBeTracedIsRefused(t *testing.T) {
	multiplied := "WITH p0 AS (SELECT 1 x)"
	for i := range 40 {
		multiplied += fmt.Sprintf(", p%d AS (SELECT 1 x FROM p%d a, p%[2]d b)", i+1, i)
	}
	for statement, want := range map[string]string{
		"":                          "is empty",
		"DELETE FROM t":             "read-only",
		"SELECT 1; SELECT 2":        "more than one",
		"SELECT a,\n  rowid FROM t": `line 2, column 3: there is no column "rowid"`,
		"SELECT ? FROM t":           "a parameter",
		"SELECT 'secret":            "unclosed quote",
		"SELECT 1 \x00 FROM t":      "NUL",
		"SELECT * FROM nowhere":     errNoTable.Error(),
		"SELECT * FROM series(1)":   "table function",

		"SELECT * FROM v, (t NATURAL JOIN u)":           "needs ON",
		"SELECT a FROM t UNION SELECT c, d FROM u":      "has 2 columns",
		"WITH p AS (SELECT * FROM p) SELECT * FROM p":   "uses the table itself",
		"SELECT sum(a) OVER w FROM t WINDOW w AS (w)":   "too intricate",
		"SELECT " + strings.Repeat("(", 2*MaxDepth):     "nested over",
		multiplied + " SELECT (SELECT x FROM p40), bad": "too intricate",
	} {
		if _, err := Analyze(statement, columnsIn); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.60q: got %v, want %s", statement, err, want)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, c := range traces {
		f.Add(c.statement)
	}
	f.Fuzz(func(t *testing.T, statement string) {
		analysis, err := Analyze(statement, columnsIn)
		if err != nil {
			return
		}
		for _, column := range analysis.Columns {
			for _, origin := range column.Origins {
				if !slices.Contains(analysis.Tables, origin.TableID) || !slices.Contains(schema[origin.Table], origin.Column) {
					t.Errorf("%s is of no table that it uses", origin)
				}
			}
		}
	})
}
