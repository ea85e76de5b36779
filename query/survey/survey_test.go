package survey_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/lineage"
	"aurum/query/survey"
)

func newCounter() *survey.Counter {
	columns := map[string][]string{"public.orders": {"id", "buyer", "state"}, "public.people": {"id", "name"}, "old.people": {"id"}}
	var ids []catalog.TableID
	for table := range columns {
		ids = append(ids, catalog.TableID{Site: "hq", Source: "shop", Table: table})
	}
	tables := survey.NewTables(ids, func(id catalog.TableID) []string { return columns[id.Table] })
	return &survey.Counter{Tables: tables, Home: survey.Home{Site: "hq", Source: "shop"}, Dialects: []lineage.Dialect{lineage.Postgres, lineage.MySQL}}
}

func counted(name, content string) (string, error) {
	counter := newCounter()
	err := survey.ReaderOf(name)(strings.NewReader(content), counter.Add)
	usage := counter.Take()
	text := fmt.Sprintf("%d counted, %d skipped", usage.Queries, usage.Skipped)
	for _, join := range usage.Joins {
		pair := join.Pairs[0]
		text += fmt.Sprintf(", %s.%s=%s.%s %d", pair.From.Table, pair.From.Column, pair.To.Table, pair.To.Column, join.Queries)
	}
	return text, err
}

const joined = "SELECT p.name FROM orders o JOIN people p ON p.id = o.buyer WHERE o.state = 'a;b'"

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func notebook(kind, code string) string {
	return asJSON(map[string]any{"cells": []any{map[string]any{"cell_type": kind, "source": strings.SplitAfter(code, "\n")}}})
}

// files each hold that one statement, beside what must not count.
var files = map[string]string{
	"plain.sql":    joined,
	"WINDOWS.SQL":  "\ufeff-- it's a report; really\r\n" + joined + ";\r\nGO\r\nCOMMIT;",
	"cte.sql":      "WITH mine AS (SELECT buyer AS id FROM public.orders) SELECT name FROM mine JOIN people USING (id)",
	"in.sql":       "SELECT 1 FROM orders WHERE buyer IN (SELECT id FROM people WHERE name = :name)",
	"exists.sql":   "SELECT 1 FROM people p WHERE EXISTS (SELECT 1 FROM orders WHERE buyer = p.id AND id > ?)",
	"mysql.sql":    "SELECT `name` FROM `orders` o, `people` WHERE o.`buyer` = `people`.`id` LIMIT 5, 10",
	"model.sql":    "{{ config(materialized='table') }} SELECT 1 FROM {{ ref('orders') }} o JOIN {{ source('s', 'people') }} p ON buyer = p.id",
	"own.sql":      joined + "; SELECT id FROM orders AS aurum_read",
	"magic.ipynb":  notebook("code", "%%sql\n"+joined),
	"pandas.ipynb": notebook("code", "# \"select x from y\"\ndf = pd.read_sql(\"\"\"\n"+joined+"\n\"\"\", con)"),
	"postgres.log.1": "2026-01-05 10:00:00 UTC [7] LOG:  statement: " + strings.Replace(joined, " JOIN", "\n\tJOIN", 1) +
		"\n2026-01-05 10:00:01 UTC [7] ERROR:  no such thing\n2026-01-05 10:00:01 UTC [7] STATEMENT:  " + joined,
	"general.log": "2026-01-05T10:00:00.000000Z\t    7 Connect\tana@localhost on shop\n2026-01-05T10:00:00.100000Z\t    7 Query\t" + joined,
	"slow.log":    "# Time: 2026-01-05T10:00:00Z\n# Query_time: 2.0\nSET timestamp=1767607200;\n" + joined + ";",
	"saved.csv":   "Queries\n\nuser;Query\r\nana;\"" + joined + "\"\r\n",
	"history.csv": "user,QUERY_TEXT\nana,\"" + joined + "\"\n",
	"trino.jsonl": asJSON(map[string]string{"query": joined}) + "\n{\"query\": \"SEL",
}

func TestEveryKindOfFileGivesTheSameJoin(t *testing.T) {
	for name, content := range files {
		if got, err := counted(name, content); err != nil || got != "1 counted, 0 skipped, public.orders.buyer=public.people.id 1" {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestWhatDoesNotParseIsCountedAndNeverQuoted(t *testing.T) {
	if got, _ := counted("a.sql", "SELECT FROM FROM secret;"+joined+";SELECT 1 FROM elsewhere.people p JOIN orders ON p.id = buyer"); got != "2 counted, 1 skipped, public.orders.buyer=public.people.id 1" {
		t.Error(got)
	}
	for _, name := range []string{"a.ipynb", "a.json"} {
		if _, err := counted(name, "secret"); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for name, content := range files {
		f.Add(name, content)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		if survey.ReaderOf(name) == nil {
			return
		}
		first, _ := counted(name, content)
		if again, _ := counted(name, content); again != first {
			t.Errorf("%s, and then %s", first, again)
		}
	})
}
