package lineage

import (
	"errors"
	"strings"
	"testing"

	"aurum/profile/catalog"
)

func shopColumns(table string) (catalog.TableID, []string, error) {
	table = table[strings.LastIndexByte(table, '.')+1:]
	known := map[string]string{"orders": "id buyer shop total", "people": "id name boss", "stock": "shop item left", "lines": "shop item id"}
	return catalog.TableID{Table: table}, strings.Fields(known[table]), nil
}

func spellColumns(columns ...catalog.ColumnID) string {
	var names []string
	for _, c := range columns {
		names = append(names, c.Table+"."+c.Column)
	}
	return strings.Join(names, " ")
}

func TestJoinsOfOtherSystems(t *testing.T) {
	const buyer, boss = "[orders.buyer people.id]", "[people.boss people.id]"
	for statement, want := range map[string]string{
		"SELECT name FROM orders o JOIN people AS p ON p.id = o.buyer":                                                                      buyer,
		"SELECT 1 FROM shop.orders, people WHERE buyer = people.id AND total > 3":                                                           buyer,
		"SELECT 1 FROM orders o LEFT JOIN people p ON CAST(p.id AS char) = o.buyer":                                                         buyer,
		"SELECT 1 FROM orders WHERE buyer IN (SELECT id FROM people)":                                                                       buyer,
		"SELECT 1 FROM people p WHERE NOT EXISTS (SELECT 1 FROM orders WHERE buyer = p.id)":                                                 buyer,
		"SELECT (SELECT name FROM people p WHERE p.id = o.buyer) FROM orders o":                                                             buyer,
		"WITH orders AS (SELECT buyer AS who FROM orders) SELECT 1 FROM orders JOIN (SELECT * FROM people) p ON who = p.id":                 buyer,
		"WITH b (k) AS (SELECT buyer FROM orders GROUP BY 1) SELECT 1 FROM b JOIN people ON k = id":                                         buyer,
		"INSERT INTO sums SELECT 1 FROM orders JOIN people ON buyer = people.id UNION SELECT 2 FROM people, orders WHERE people.id = buyer": buyer,
		"SELECT 1 FROM people a JOIN people b ON b.id = a.boss":                                                                             boss,
		"WITH p AS (SELECT * FROM people) SELECT 1 FROM p a JOIN p b ON a.id = b.boss":                                                      boss,
		"SELECT 1 FROM `lines` JOIN stock USING (item, shop)":                                                                               "[lines.item stock.item, lines.shop stock.shop]",
		"SELECT 1 FROM stock NATURAL JOIN (orders JOIN people ON buyer = people.id)":                                                        buyer + "[orders.shop stock.shop]",
		"SELECT 1 FROM orders o JOIN people p ON p.id = o.buyer OR p.boss = o.buyer":                                                        "",
		"SELECT 1 FROM orders o JOIN people p ON p.id = o.buyer + 1 JOIN strangers s ON s.id = p.id WHERE o.id = o.buyer":                   "",
		"SELECT 1 FROM (SELECT max(buyer) AS m FROM orders) o JOIN people ON m = id":                                                        "",
	} {
		for _, dialects := range [][]Dialect{{Postgres, MySQL}, {MySQL}} {
			analysis, err := Trace(statement, shopColumns, dialects...)
			if err != nil {
				t.Errorf("%s in %s: %v", statement, dialects, err)
				continue
			}
			got := ""
			for _, join := range analysis.Joins {
				var pairs []string
				for _, pair := range join {
					pairs = append(pairs, spellColumns(pair[:]...))
				}
				got += "[" + strings.Join(pairs, ", ") + "]"
			}
			if got != want {
				t.Errorf("%s in %s: got %s, want %s", statement, dialects, got, want)
			}
		}
	}
}

func TestColumnsOfOtherSystems(t *testing.T) {
	for _, c := range []struct {
		dialect         Dialect
		statement, want string
	}{
		{Postgres, "SELECT DISTINCT ON (buyer) total::numeric * 2 AS t, to_json(p.*) FROM orders, people p ORDER BY buyer, orders.id", "orders.total; people.boss people.id people.name; by orders.buyer orders.id"},
		{Postgres, "SELECT w, n FROM people, LATERAL unnest(string_to_array(name, ' ')) u(w), LATERAL (SELECT count(*) n FROM orders WHERE buyer = people.id) c", "people.name; ; by orders.buyer people.id"},
		{Postgres, "SELECT sum(total) FILTER (WHERE shop = 1) OVER w FROM orders WINDOW w AS (PARTITION BY buyer)", "orders.buyer orders.shop orders.total; by "},
		{Postgres, "WITH RECURSIVE up AS (SELECT id, boss FROM people UNION ALL SELECT p.id, up.boss FROM people p JOIN up ON p.boss = up.id) SELECT boss FROM up", "people.boss; by people.boss people.id"},
		{Postgres, "(SELECT id FROM people) EXCEPT (SELECT buyer FROM orders ORDER BY total LIMIT 3)", "people.id; by orders.buyer orders.total"},
		{Postgres, "SELECT s.secret, o.ctid FROM strangers s, orders o", "strangers.secret; orders.ctid; by "},
		{MySQL, "select `o`.`total` AS `t`,group_concat(`p`.`name` separator ',') AS `n` from (`db`.`orders` `o` join `db`.`people` `p` on((`o`.`buyer` = `p`.`id`))) group by 1", "orders.total; people.name; by orders.buyer orders.total people.id"},
		{MySQL, "SELECT j.x FROM people, JSON_TABLE(name, '$[*]' COLUMNS (x INT PATH '$')) j", "people.name; by "},
		{SQLite, "CREATE VIEW v (a) AS SELECT CAST(total AS DATE) FROM orders WHERE rowid > 1", "orders.total; by orders.rowid"},
	} {
		analysis, err := Trace(c.statement, shopColumns, c.dialect)
		if err != nil {
			t.Errorf("%s: %v", c.statement, err)
			continue
		}
		got := ""
		for _, column := range analysis.Columns {
			got += spellColumns(column.Origins...) + "; "
		}
		if got += "by " + spellColumns(analysis.Conditions...); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.statement, got, c.want)
		}
	}
}

func TestWhatCannotBeTracedIsNotQuoted(t *testing.T) {
	for statement, want := range map[string]error{
		"SELEC 'secret'": ErrSyntax, "VACUUM orders": ErrNoQuery, "SELECT 1, 'secret' UNION SELECT 1": ErrIntricate,
		"SELECT " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000): ErrSyntax,
		"SELECT " + strings.Repeat("1+", 400_000) + "1 FROM":                    ErrSyntax,
		"SELECT 1" + strings.Repeat(" ", MaxStatementBytes):                     ErrTooLong,
	} {
		if _, err := Trace(statement, shopColumns, Postgres, MySQL); !errors.Is(err, want) {
			t.Errorf("%.40s: got %v, want %v", statement, err, want)
		}
	}
	_, _ = Trace("SELECT "+strings.Repeat("id+", 300_000)+"1 FROM orders", shopColumns, Postgres)
	if _, err := Trace("SELECT id FROM orders", shopColumns, Postgres); err != nil {
		t.Errorf("after a very deep statement: %v", err)
	}
}

func FuzzTrace(f *testing.F) {
	f.Add("SELECT a.*, (SELECT 1) FROM orders a JOIN people USING (id) WHERE 1 IN (SELECT 2) UNION VALUES (1)")
	f.Add("UPDATE orders o JOIN people p ON p.id = o.buyer SET total = 1")
	f.Fuzz(func(t *testing.T, statement string) {
		for dialect := range parsers {
			if analysis, err := Trace(statement, shopColumns, dialect); (analysis == nil) == (err == nil) {
				t.Errorf("%s gives %v and %v", dialect, analysis, err)
			}
		}
	})
}
