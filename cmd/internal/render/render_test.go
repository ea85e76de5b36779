package render

import (
	"strings"
	"testing"
)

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
		if got := inertCell(cell); got != want {
			t.Errorf("%q: got %q, want %q", cell, got, want)
		}
	}
}
