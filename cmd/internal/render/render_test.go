package render

import (
	"strings"
	"testing"

	"aurum/agent/wire"
)

func TestNamesAreShortAndUnambiguous(t *testing.T) {
	want := map[wire.Table]string{
		{Site: "a", Source: "x", Table: "2023/orders.csv"}: "2023/orders",
		{Site: "a", Source: "x", Table: "2024/orders.csv"}: "2024/orders",
		{Site: "a", Source: "x", Table: "items.csv"}:       "items.csv",
		{Site: "a", Source: "x", Table: "items.tsv"}:       "items.tsv",
		{Site: "a", Source: "x", Table: "shop.db#Staff"}:   "Staff",
		{Site: "a", Source: "x", Table: "deep/rates.csv"}:  "rates",
		{Site: "a", Source: "db", Table: "public.users"}:   "a/db/public.users",
		{Site: "b", Source: "db", Table: "public.users"}:   "b/db/public.users",
	}
	var tables []wire.TableSummary
	for table := range want {
		tables = append(tables, wire.TableSummary{Table: table})
	}
	names := NewNames(tables)
	for table, name := range want {
		if got := names.Table(table); got != name {
			t.Errorf("%v: got %q, want %q", table, got, name)
		}
	}
}

func TestTableAlignsByDisplayWidth(t *testing.T) {
	var out strings.Builder
	rows := [][]string{{"顧客", "", "1,200"}, {"a\x1b[2J\n", "", "7"}}
	if err := fill(NewTable(&out, Left("NAME"), Left("UNUSED"), Right("N")), rows, func(row []string) []string { return row }); err != nil {
		t.Fatal(err)
	}
	if want := "NAME            N\n顧客        1,200\na\\x1b[2J\\n      7\n"; out.String() != want {
		t.Errorf("got\n%s", out.String())
	}
}

func TestALongTableIsNotHeld(t *testing.T) {
	var out strings.Builder
	table := NewTable(&out, Left("A"))
	for range 2 * heldRows {
		if err := table.Row("x"); err != nil {
			t.Fatal(err)
		}
	}
	if out.String() != "A\n"+strings.Repeat("x\n", 2*heldRows) {
		t.Errorf("%d bytes were written before Flush", out.Len())
	}
}

func TestCellsAreInert(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", " @x": "' @x", "\t-2": `'\t-2`, "+": "'+", "a=b": "a=b", "": "", "a\u202eb\u009b": `a\u202eb\u009b`, "é\xff": "é\uFFFD",
	} {
		if got := inert(cell); got != want {
			t.Errorf("%q: got %q, want %q", cell, got, want)
		}
	}
}
