package role

import (
	"slices"
	"strings"
	"testing"

	"aurum/profile/catalog"
)

func TestFamilies(t *testing.T) {
	cases := []struct{ source, table, columns, want string }{
		{"a", "sales_2024-01-31.csv", "id day total", "sales_*.csv"},
		{"a", "sales_2024-02-29.csv", "id day total", "sales_*.csv"},
		{"a", "sales_2024-03-31.csv", "id day total tax", "sales_*.csv"},
		{"a", "sales_2024-04-30.csv", "other things", ""},
		{"b", "sales_2024-05-31.csv", "id day total", ""},
		{"a", "stock/jan-2024.csv", "sku count_2024", "stock/*.csv"},
		{"a", "stock/feb-2025.csv", "sku count_2025", "stock/*.csv"},
		{"a", "stock/March-2026.csv", "sku count_2026", "stock/*.csv"},
		{"a", "line1", "id", ""},
		{"a", "line2", "id", ""},
		{"a", "sales.csv", "id day total", ""},
	}
	var tables []*catalog.Table
	for _, c := range cases {
		table := &catalog.Table{ID: catalog.TableID{Source: c.source, Table: c.table}}
		for _, name := range strings.Fields(c.columns) {
			table.Columns = append(table.Columns, catalog.Column{Name: name})
		}
		tables = append(tables, table)
	}
	cat := catalog.New(slices.Clone(tables))
	for i, table := range tables {
		number, _ := cat.FindTable(table.ID)
		family := families(cat)[number]
		if family == nil {
			family = &Family{}
		}
		if family.Name != cases[i].want || family.Name != "" && len(family.Members) != 3 {
			t.Errorf("%s: got %v, want %q", cases[i].table, family, cases[i].want)
		}
	}
}
