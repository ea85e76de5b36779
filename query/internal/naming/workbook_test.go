package naming

import (
	"strings"
	"testing"

	"aurum/profile/catalog"
)

func TestAnOnlySheetGoesByItsWorkbook(t *testing.T) {
	shorts := map[string]string{
		"a/files/budget.xlsx#Sheet1": "budget", "a/files/plan.xlsx#Costs": "Costs", "a/files/plan.xlsx#Staff": "Staff",
		"a/Rota.xlsx/Week": "Rota", "a/prices/Tabelle1": "prices", "a/shop/orders": "orders", "a/files/old.db#items": "items",
		"a/both.xlsx/One": "One", "a/both.xlsx/Two": "Two", "b/files/plan.xlsx#Goals": "plan",
	}
	var tables []*catalog.Table
	for name := range shorts {
		parts := strings.SplitN(name, "/", 3)
		tables = append(tables, &catalog.Table{ID: catalog.TableID{Site: parts[0], Source: parts[1], Table: parts[2]}})
	}
	c := catalog.New(tables)
	x := New(c)
	for number, table := range c.Tables {
		short, _ := x.Short(table.ID)
		if found, err := x.Table(short); short != shorts[table.ID.String()] || err != nil || found != uint32(number) {
			t.Errorf("%s is shown as %s, which gives table %d, %v", table.ID, short, found, err)
		}
	}
}
