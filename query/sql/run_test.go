package sql

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/internal/sqltoken"
)

func shop() *lake {
	l := newLake()
	l.add("orders", "id integer, customer integer, total number, paid boolean, day date, at timestamp, code text",
		[]any{1, 10, 2.5, true, "2024-01-30", "2024-01-30 12:00:00", "007"},
		[]any{2, 10, 7, false, "2024-01-31", "2024-01-31 00:00:00", ""},
		[]any{3, nil, nil, nil, nil, nil, "12345678901234567890"})
	l.add("customers", "id integer, name text, Name text, photo binary", []any{10, "ann", "Ann", "\x00\xff"}, []any{11, "$secret[", "Bob", nil})
	l.add("Customers", "id integer", []any{1})
	for _, name := range []string{"public.orders", "orders.csv", "sales/orders.csv", "shop.public.orders"} {
		l.tables[name] = l.tables["orders"]
	}
	l.tables["customers.csv"] = l.tables["customers"]
	return l
}

func TestAnswers(t *testing.T) {
	for statement, want := range map[string][][]any{
		`SELECT * FROM orders WHERE id = 1;`:                    {{int64(1), int64(10), 2.5, true, "2024-01-30", "2024-01-30 12:00:00", "007"}},
		`SELECT code FROM public.orders`:                        {{"007"}, {""}, {"12345678901234567890"}},
		`SELECT total, paid FROM orders.csv WHERE orders.id>1`:  {{7.0, false}, {nil, nil}},
		`SELECT public.orders.id FROM public.orders LIMIT 1`:    {{int64(1)}},
		`SELECT o.id FROM shop.public."orders" o LIMIT 1`:       {{int64(1)}},
		`SELECT id FROM "sales/orders.csv" WHERE paid = TRUE`:   {{int64(1)}},
		`SELECT id FROM 'orders.csv' WHERE day = '2024-01-31'`:  {{int64(2)}},
		`SELECT count(*) FROM orders WHERE at <= '2024-01-31'`:  {{int64(2)}},
		`SELECT id FROM orders WHERE at = day`:                  {{int64(2)}},
		`SELECT id FROM orders WHERE code = '7'`:                nil,
		`SELECT name, Name_1, photo FROM customers LIMIT 1`:     {{"ann", "Ann", []byte{0, 255}}},
		`WITH c AS (SELECT 1 n) SELECT count(*) FROM c, orders`: {{int64(3)}},
		`VALUES (7 / 2, 'a;b' LIKE 'A%') -- ; DROP`:             {{int64(3), int64(1)}},
		`SELECT value FROM json_each('[4]')`:                    {{int64(4)}},
		`SELECT orders.id, name FROM orders.csv, customers.csv WHERE orders.customer IS NOT DISTINCT FROM customers.id ORDER BY 1`: {
			{int64(1), "ann"}, {int64(2), "ann"}},
		`SELECT a.paid, b.code FROM orders a JOIN orders.csv b ON a.id = b.id - 1 ORDER BY a.id`: {{true, ""}, {false, "12345678901234567890"}},
	} {
		got, _, err := shop().run(t, statement, Limits{})
		if err != nil || !reflect.DeepEqual(got.rows, want) {
			t.Errorf("%s\ngave %#v, %v\nwant %#v", statement, got.rows, err, want)
		}
	}
}

func TestWideIntegersKeepTheirDigits(t *testing.T) {
	l := newLake()
	l.add("t", "id integer", []any{"90000000000000000001"}, []any{"90000000000000000002"}, []any{5})
	got, _, err := l.run(t, `SELECT a.id FROM t a JOIN t b USING (id) ORDER BY 1`, Limits{})
	if want := [][]any{{int64(5)}, {"90000000000000000001"}, {"90000000000000000002"}}; err != nil || !reflect.DeepEqual(got.rows, want) {
		t.Errorf("got %v, %v", got.rows, err)
	}
}

func TestDescribeReadsNothing(t *testing.T) {
	l := shop()
	columns, used, err := Describe(t.Context(), l.find, `SELECT day, paid AS p, 1 AS n FROM (SELECT * FROM orders) JOIN customers USING (id) JOIN orders.csv x USING (day, paid)`)
	want := []Column{{Name: "day", Type: catalog.Date}, {Name: "p", Type: catalog.Boolean}, {Name: "n"}}
	if err != nil || !slices.Equal(columns, want) || len(used) != 2 || len(l.selections) != 0 {
		t.Errorf("got %v, %v, %v after reading %v", columns, used, err, l.selections)
	}
}

func TestOnlyQueriesRun(t *testing.T) {
	for _, statement := range []string{
		`ATTACH ':memory:' AS x`, `PRAGMA page_size`, `VACUUM`, `EXPLAIN SELECT 1`, `CREATE TABLE t (a)`, `SELECT 1; SELECT 2`,
		`WITH c AS (SELECT 1) DELETE FROM orders`, `WITH c AS (SELECT 1) INSERT INTO orders (id) VALUES (1)`,
		`SELECT * FROM pragma_database_list`, `SELECT count(*) FROM PRAGMA_table_info('orders')`, `SELECT * FROM sqlite_schema`, `SELECT sqlite_log(1, 'x')`,
	} {
		if _, _, err := shop().run(t, statement, Limits{}); !errors.Is(err, ErrReadOnly) {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestMistakesAreNamedWithoutCells(t *testing.T) {
	for statement, want := range map[string]string{
		` -- nothing`:                                    "empty",
		"SELECT id,\nFROM orders":                        "syntax error (line 2)",
		`SELECT nope FROM orders`:                        "no such column: nope",
		`SELECT x.* FROM orders`:                         "no such table: x",
		`SELECT ?`:                                       "parameter",
		`SELECT load_extension('x')`:                     "load_extension",
		`SELECT readfile('x')`:                           "no such function",
		`SELECT 1 FROM customers, Customers`:             "differ only in case",
		`SELECT '{}' ->> name FROM customers`:            "bad JSON path",
		`SELECT 'a' REGEXP name FROM customers`:          "refused its argument",
		`SELECT sum(9223372036854775807) FROM customers`: "integer overflow",
	} {
		_, _, err := shop().run(t, statement, Limits{})
		if mistake := new(StatementError); !errors.As(err, &mistake) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", statement, err, want)
		}
	}
}

func TestDeepStatementsFailCleanly(t *testing.T) {
	chain := "WITH c0 AS (SELECT id FROM orders)"
	for i := range 2000 {
		chain += fmt.Sprintf(", c%d AS (SELECT * FROM c%d)", i+1, i)
	}
	for _, statement := range []string{
		"SELECT id" + strings.Repeat(" + id", 990) + " FROM orders",
		"SELECT " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000),
		chain + " SELECT * FROM c2000",
	} {
		if _, _, err := shop().run(t, statement, Limits{}); !errors.As(err, new(*StatementError)) {
			t.Errorf("%.40s: %v", statement, err)
		}
	}
	if _, _, err := shop().run(t, "SELECT id"+strings.Repeat(" + id", 200)+" FROM orders", Limits{}); err != nil {
		t.Error(err)
	}
}

func TestErrorsOfTablesComeBackAsTheyAre(t *testing.T) {
	l, broken := shop(), errors.New("the server went away")
	l.tables["orders"].Read = func(context.Context, source.Selection, source.Emit) error { return broken }
	for statement, want := range map[string]error{`SELECT * FROM absent`: errUnknown, `SELECT * FROM orders`: broken, `SELECT * FROM orders a, orders b`: broken} {
		if _, _, err := l.run(t, statement, Limits{}); !errors.Is(err, want) {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestPushDown(t *testing.T) {
	for statement, want := range map[string]string{
		`SELECT a.id FROM orders a LEFT JOIN json_each('[1]') ON a.id = 1`:    `{[id] []}`,
		`SELECT count(*) FROM orders`:                                         `{[] []}`,
		`SELECT code FROM orders WHERE 1 < id AND at >= '2024-01-31'`:         `{[id at code] [{id > 1 false} {at >= 2024-01-31 00:00:00 true}]}`,
		`SELECT 1 FROM orders WHERE id = 1 OR id > 2`:                         `{[id] []}`,
		`SELECT 1 FROM orders WHERE code = 'a' COLLATE NOCASE AND id = '1'`:   `{[id code] []}`,
		`SELECT 1 FROM orders a JOIN orders b USING (id) WHERE a.total = 2.5`: `{[id total] []}`,
	} {
		l := shop()
		if _, _, err := l.run(t, statement, Limits{}); err != nil || fmt.Sprint(l.selections) != "["+want+"]" {
			t.Errorf("%s\nread %v, %v\nwant %s", statement, l.selections, err, want)
		}
	}
}

// pairs has two tables whose rows match one to one. A quadratic plan over them would not end.
func pairs(rows int) *lake {
	l := newLake()
	for _, name := range []string{"a", "b"} {
		table := make([][]any, rows)
		for i := range table {
			id := i * 7919 % rows
			table[i] = []any{id, id, id % 250, id / 250}
		}
		l.add(name, "id integer, code text, x integer, y integer", table...)
	}
	return l
}

func TestJoinsReadEachTableOnce(t *testing.T) {
	const rows = 50_000
	l := pairs(rows)
	for _, from := range []string{
		`a JOIN b USING (id)`, `a JOIN b USING (x, y)`, `a LEFT JOIN b ON a.code = b.code`, `a FULL JOIN b USING (id)`,
		`a JOIN a c USING (code)`, `a JOIN b ON a.id = b.code`, `a JOIN b ON a.code = b.id`,
		`a JOIN b ON CAST(a.id AS TEXT) = b.code`, `a JOIN b ON a.code = CAST(b.id AS TEXT)`,
		`a WHERE id IN (SELECT id FROM b)`, `a WHERE EXISTS (SELECT 1 FROM b WHERE b.id = a.id)`,
		`a WHERE x = (SELECT max(x) FROM b WHERE b.code = a.code)`, `a JOIN b ON b.id BETWEEN a.id AND a.id + 0.5`,
		`a JOIN (SELECT id, count(*) FROM b GROUP BY id) USING (id)`,
	} {
		got, summary, err := l.run(t, "SELECT count(*) FROM "+from, Limits{Time: 10 * time.Second, MemoryBytes: 8 << 20})
		if err != nil || got.rows[0][0] != int64(rows) {
			t.Fatalf("%s: %v, %v", from, got.rows, err)
		}
		if scans := summary.Scans; len(scans) > 2 || len(scans) == 2 && scans[0].Table == scans[1].Table {
			t.Errorf("%s read %v", from, scans)
		}
	}
}

func TestLimits(t *testing.T) {
	const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) `
	l := pairs(50_000)
	_, summary, err := l.run(t, `SELECT * FROM a LIMIT 3`, Limits{Rows: 3})
	if err != nil || summary.Rows != 3 || summary.Truncated || summary.Scans[0].Rows == 50_000 {
		t.Errorf("LIMIT: %+v, %v", summary, err)
	}
	if _, summary, err = l.run(t, endless+`SELECT i FROM n`, Limits{Rows: 5}); err != nil || summary.Rows != 5 || !summary.Truncated {
		t.Errorf("rows: %+v, %v", summary, err)
	}
	for _, c := range []struct {
		statement string
		limits    Limits
		want      Resource
	}{
		{endless + `SELECT count(*) FROM n`, Limits{Time: 20 * time.Millisecond}, Time},
		{`SELECT group_concat(hex(zeroblob(1000))) FROM a`, Limits{MemoryBytes: 8 << 20}, Memory},
		{`SELECT hex(zeroblob(100000000)) FROM a JOIN b USING (id)`, Limits{MemoryBytes: 8 << 20}, Memory},
	} {
		_, _, err := l.run(t, c.statement, c.limits)
		if limit := new(LimitError); !errors.As(err, &limit) || limit.Resource != c.want {
			t.Errorf("%s: %v", c.statement, err)
		}
	}
}

func TestSpillsOnlyIntoTempDir(t *testing.T) {
	const sorting = `SELECT count(*) FROM (SELECT DISTINCT id, hex(zeroblob(200)) FROM a)`
	l, dir := pairs(20_000), t.TempDir()
	if _, _, err := l.run(t, sorting, Limits{TempDir: dir + "/absent"}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("without its folder: %v", err)
	}
	_, _, err := l.run(t, sorting, Limits{TempDir: dir})
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func FuzzQuoteDotted(f *testing.F) {
	f.Add(`SELECT a.b.*, 1.5, 'x.y' FROM (a.b, [c].d e) JOIN f. /* ) */ g ON b.x IS DISTINCT FROM e.y`)
	f.Add(`SELECT ")) FROM a.`)
	f.Fuzz(func(t *testing.T, statement string) {
		if got, _ := quoteDotted(statement, splitDots(sqltoken.Split(statement))); got != statement && !strings.Contains(statement, ".") {
			t.Errorf("%q became %q", statement, got)
		}
	})
}

func TestRewriteQuotesDottedNamesWithDigits(t *testing.T) {
	for statement, want := range map[string]string{
		"SELECT 1.5, .5e-3 FROM 2024.csv t":     `SELECT 1.5, .5e-3 FROM "2024.csv"  t`,
		"SELECT 1. FROM sales.2024.01.csv AS t": `SELECT 1. FROM "sales.2024.01.csv"  AS t`,
		`SELECT 2024.id FROM "a b".2024`:        `SELECT 2024.id FROM "a b.2024" AS "2024"`,
	} {
		if got, err := Rewrite(statement); err != nil || got != want {
			t.Errorf("%s became %s, error %v", statement, got, err)
		}
	}
}

// Pair by pair, this would be thousands of millions of comparisons, which the test's own limit does not allow.
func TestAFoldedJoinUsesAnIndex(t *testing.T) {
	var upper, lower [][]any
	for i := range 50_000 {
		upper, lower = append(upper, []any{fmt.Sprint("É", i)}), append(lower, []any{fmt.Sprint(" é", i)})
	}
	l := newLake()
	l.add("a", "x text", upper...)
	l.add("b", "y text", lower...)
	got, _, err := l.run(t, "SELECT count(*) FROM a JOIN b ON x = y COLLATE folded", Limits{TempDir: t.TempDir(), Time: time.Minute})
	if err != nil || got.rows[0][0] != int64(len(upper)) {
		t.Errorf("got %v, %v", got.rows, err)
	}
}

func TestARowMayTakeAnEighthOfTheMemory(t *testing.T) {
	for statement, fits := range map[string]bool{"SELECT zeroblob(1000000)": true, "SELECT zeroblob(3000000), zeroblob(3000000)": false} {
		_, _, err := shop().run(t, statement, Limits{MemoryBytes: 32 << 20})
		if limit, over := errors.AsType[*LimitError](err); fits != (err == nil) || !fits && (!over || limit.Resource != Memory) {
			t.Errorf("%s gives %v", statement, err)
		}
	}
}
