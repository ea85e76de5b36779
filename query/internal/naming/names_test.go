package naming

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"aurum/profile/catalog"
)

func table(site, source, name string, columns ...string) *catalog.Table {
	t := &catalog.Table{ID: catalog.TableID{Site: site, Source: source, Table: name}}
	for _, column := range columns {
		t.Columns = append(t.Columns, catalog.Column{Name: column})
	}
	return t
}

func sampleIndex() *Index {
	return New(catalog.New([]*catalog.Table{
		table("a", "exports", "2024/orders.csv", "id", "customer_id", "address.city"),
		table("a", "exports", "orders.csv", "id", "rate(%)", "ID"),
		table("a", "exports", "base.xlsx#Sheet1", "at 12:30", "etc."),
		table("a", "exports", "events.jsonl.gz", "kind"),
		table("a", "exports", "cafe\u0301.csv", "x"),
		table("a", "shop", "public.Items", "sku"),
		table("a", "shop", "public.items", "sku"),
		table("a", "shop", "public.city", "city"),
		table("a", "shop", "a:b", "c"),
		table("a", "twin", "t", "x"),
		table("b", "twin", "t", "x"),
	}))
}

func resolve(x *Index, name string) string {
	id, isTable, err := x.TableOrColumn(name)
	switch {
	case err != nil:
		return err.Error()
	case isTable:
		return x.tableName(id)
	default:
		return x.columnName(id)
	}
}

func TestNames(t *testing.T) {
	x := sampleIndex()
	for name, want := range map[string]string{
		"orders.csv":              "a/exports/orders.csv",
		"2024/ORDERS":             "a/exports/2024/orders.csv",
		"exports/orders":          "a/exports/orders.csv",
		"orders:customer_id":      "a/exports/2024/orders.csv:customer_id",
		"Customer_ID":             "a/exports/2024/orders.csv:customer_id",
		"orders.csv:id":           "a/exports/orders.csv:id",
		"orders.csv:ID":           "a/exports/orders.csv:ID",
		"rate(%)":                 "a/exports/orders.csv:rate(%)",
		"address.city":            "a/exports/2024/orders.csv:address.city",
		"city":                    "a/shop/public.city",
		"city:city":               "a/shop/public.city:city",
		"shop/city":               "a/shop/public.city",
		"sheet1":                  "a/exports/base.xlsx#Sheet1",
		"base#Sheet1:at 12:30":    "a/exports/base.xlsx#Sheet1:at 12:30",
		"etc.":                    "a/exports/base.xlsx#Sheet1:etc.",
		"events":                  "a/exports/events.jsonl.gz",
		"CAFÉ":                    "a/exports/cafe\u0301.csv",
		"Items":                   "a/shop/public.Items",
		"items:SKU":               "a/shop/public.items:sku",
		"a:b:c":                   "a/shop/a:b:c",
		"b/twin/t":                "b/twin/t",
		"orders":                  `table name "orders" is ambiguous: it matches "a/exports/2024/orders.csv", "a/exports/orders.csv"`,
		"ITEMS":                   `table name "ITEMS" is ambiguous: it matches "a/shop/public.Items", "a/shop/public.items"`,
		"t:x":                     `column name "t:x" is ambiguous: it matches "a/twin/t:x", "b/twin/t:x"`,
		"vents":                   `unknown table or column "vents"; did you mean "a/exports/events.jsonl.gz"?`,
		"custmer_id":              `unknown table or column "custmer_id"; did you mean "a/exports/2024/orders.csv:customer_id"?`,
		"evnts.jsonl:kin":         `unknown column "evnts.jsonl:kin"; did you mean "a/exports/events.jsonl.gz:kind"?`,
		"public":                  `unknown table or column "public"`,
		"":                        `unknown table or column ""`,
		"\x1b[2Jzzzzzzzzzzzzzzzz": `unknown table or column "\x1b[2Jzzzzzzzzzzzzzzzz"`,
	} {
		if got := resolve(x, name); got != want {
			t.Errorf("%q:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestEveryFullNameResolvesToItself(t *testing.T) {
	x := sampleIndex()
	for column := range x.catalog.ColumnCount() {
		for _, name := range []string{x.columnName(column), x.tableName(x.catalog.TableOf(column))} {
			if got := resolve(x, name); got != name {
				t.Errorf("%q gave %s", name, got)
			}
		}
	}
}

func lake(tables int) *catalog.Catalog {
	var all []*catalog.Table
	for i := range tables {
		columns := strings.Fields("id name city amount day note")
		for j := range 4 {
			columns = append(columns, fmt.Sprintf("field_%d_%d", i, j))
		}
		all = append(all, table("a", "lake", fmt.Sprintf("d%d/t%d.csv", i/100, i), columns...))
	}
	return catalog.New(all)
}

func TestLongListOfMatchesIsCut(t *testing.T) {
	if got := resolve(New(lake(50)), "id"); !strings.HasSuffix(got, " and 30 more") {
		t.Error(got)
	}
}

func BenchmarkResolveAmongAMillionColumns(b *testing.B) {
	c := lake(100_000)
	warm := New(c)
	warm.tables()
	for name, index := range map[string]func() *Index{"first": func() *Index { return New(c) }, "later": func() *Index { return warm }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := index().TableOrColumn("t77777:id"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestShortNames(t *testing.T) {
	want := map[catalog.TableID]string{
		{Site: "a", Source: "x", Table: "2023/orders.csv"}:    "2023/orders",
		{Site: "a", Source: "x", Table: "2024/orders.csv"}:    "2024/orders",
		{Site: "a", Source: "x", Table: "items.csv"}:          "items.csv",
		{Site: "a", Source: "x", Table: "items.tsv.gz"}:       "items.tsv.gz",
		{Site: "a", Source: "x", Table: "shop.db#Staff"}:      "Staff",
		{Site: "a", Source: "x", Table: "deep/rates.parquet"}: "rates",
		{Site: "a", Source: "db", Table: "public.users"}:      "a/db/public.users",
		{Site: "b", Source: "db", Table: "public.users"}:      "b/db/public.users",
	}
	var tables []*catalog.Table
	for id := range want {
		tables = append(tables, &catalog.Table{ID: id})
	}
	x := New(catalog.New(tables))
	for id, name := range want {
		if got, _ := x.Short(id); got != name {
			t.Errorf("%v: got %q, want %q", id, got, name)
		}
	}
}

func TestEveryShortNameResolvesToItsTable(t *testing.T) {
	parts := []string{"a", "A", "é", "e\u0301", "b", ".", "/", "#", ":", ".csv", ".gz", ".db"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		ids := map[catalog.TableID]bool{}
		for range 6 {
			id := catalog.TableID{Site: parts[random.IntN(2)], Source: parts[random.IntN(5)]}
			for range 1 + random.IntN(4) {
				id.Table += parts[random.IntN(len(parts))]
			}
			ids[id] = true
		}
		var tables []*catalog.Table
		for id := range ids {
			tables = append(tables, &catalog.Table{ID: id})
		}
		x := New(catalog.New(tables))
		for number, table := range x.catalog.Tables {
			short, _ := x.Short(table.ID)
			if got, err := x.Table(short); err != nil || int(got) != number {
				t.Fatalf("%q, the short name of %q, gives %d, %v among %v", short, table.ID, got, err, ids)
			}
		}
	}
}
