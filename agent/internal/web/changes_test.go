package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"aurum/agent/wire"
	"aurum/config"
)

func TestChangesLeadToImpactToNewNamesAndToWhatHasGone(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	write := func(name, header, row string) {
		for i := range 40 {
			header += "\n" + fmt.Sprintf(row, i)
		}
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(header), 0o600))
	}
	write("orders.csv", "order_no,price,remark", "O-%d,%[1]d.5,late %[1]d")
	write("totals.csv", "day_no,total", "D%d,9%[1]d")
	write("regions.csv", "region,manager", "R%d,M%[1]d")
	write("stock.csv", "sku,shelf,bin", "S%d,A%[1]d,B%[1]d")
	s := ownSites(t, config.Config{Site: "hq", Sources: []config.Source{{Name: "shop", Path: folder, SQL: true}}})[0]
	must(s.Import(ctx, wire.Import{Kind: wire.ImportDictionary, Rows: []wire.DictionaryRow{
		{Table: "totals", Owner: "ana"}, {Table: "stock", Description: markupNote}, {Table: "stock", Column: "bin", Description: "Counted weekly"},
	}}))
	must(s.CreateView(ctx, wire.ViewRequest{Name: "doubled", SQL: "SELECT order_no, 2 * price AS twice FROM orders"}))
	must(s.Import(ctx, wire.Import{Kind: wire.ImportOpenLineage, File: []byte(`{"job":{"name":"sum"},"inputs":[{"name":"orders"}],"outputs":[{"name":"totals"}]}
		{"job":{"namespace":"airflow","name":"<blink>mail</blink>"},"inputs":[{"name":"totals"},{"name":"stock"}]}`)}))

	b := visit(t, s, pageURL("table", "name", "hq/shop/orders.csv", "column", "price"))
	b.sees(".impact .diagram", "doubled", "twice", "totals.csv", "mail")
	b.sees(".impact table", "perhaps", "ana")
	b.screenshots("impact")

	write("orders.csv", "order_no,price", "O-%d,%[1]d.5")
	write("stock_2027.csv", "sku,shelf,bin,site", "x%d,y%[1]d,z%[1]d,w%[1]d")
	check(t, os.Remove(filepath.Join(folder, "stock.csv")))
	check(t, os.Rename(filepath.Join(folder, "regions.csv"), filepath.Join(folder, "areas.csv")))
	must(s.Refresh(ctx, wire.RefreshRequest{}))
	b.click("header a", "Changes")
	b.sees(".changes", "column remark dropped", "table dropped", "first seen", "ana")
	b.screenshots("changes")
	b.click(".changes a", "stock.csv")
	b.sees("main", "This table went on", markupNote, "Counted weekly", "Table dropped", "mail")
	b.screenshots("gone")
	b.click(".notice a", "stock_2027.csv")
	b.sees(".notice", "seems to have taken its place")
	b.screenshots("successor")
	b.click("button", "Move the notes here")
	b.sees(".about", markupNote)
	b.sees(".columns", "Counted weekly")

	b.open(pageURL("table", "name", "hq/shop/regions.csv", "column", "manager"))
	b.sees("h1", "areas.csv")
	b.sees(".notice", "was renamed")
	b.sees(".chosen", "manager")
}
