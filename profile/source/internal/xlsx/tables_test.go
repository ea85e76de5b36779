package xlsx

import (
	"fmt"
	"strings"
	"testing"

	"aurum/config"
)

func TestMergedHeadingsAndDeclaredTotals(t *testing.T) {
	rows := textRow("Office", "Plan") + textRow("", "Staff", "Cost", "Remark") + textRow("A", "1", "2", "x") + textRow("B", "3", "4", "y") +
		strings.Replace(textRow("Most", "3", "4"), "<row>", `<row r="5">`, 1)
	book := oneSheet("").
		with(sheetPart, `<worksheet><sheetData>`+rows+`</sheetData><mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/></mergeCells></worksheet>`).
		with("xl/worksheets/_rels/sheet1.xml.rels", `<Relationships><Relationship Id="t" Type="x/table" Target="../tables/table1.xml"/></Relationships>`).
		with("xl/tables/table1.xml", `<table ref="A2:D5" totalsRowCount="1"/>`)
	table, schema, err := scanData(t, book.zipped(t), config.Reading{})
	if got := fmt.Sprintf("%q %v %v", table.Columns, table.Rows, schema.LeftOut); err != nil || got != `["Office" "Plan Staff" "Plan Cost" "Remark"] [[A 1 2 x] [B 3 4 y]] [{totals 1 [{ 5}]}]` {
		t.Errorf("%s, %v", got, err)
	}
}
