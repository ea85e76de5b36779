package knowledge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"aurum/profile/catalog"
)

// dottedPlace reads table or table.column.
func dottedPlace(name string) Place {
	table, column, _ := strings.Cut(name, ".")
	return Place{Site: "hq", Source: "db", Table: table, Column: column}
}

// viewOf reads columns such as total=orders.price+orders.tax. One without a name holds the conditions.
func viewOf(name string, columns ...string) Entry {
	view := &ViewRecord{ID: dottedPlace(name).TableID(), Drop: len(columns) == 0}
	for _, column := range columns {
		name, list, _ := strings.Cut(column, "=")
		var origins []catalog.ColumnID
		for origin := range strings.SplitSeq(list, "+") {
			origins = append(origins, dottedPlace(origin).ColumnID())
			if table := dottedPlace(origin).TableID(); !slices.Contains(view.Uses, table) {
				view.Uses = append(view.Uses, table)
			}
		}
		if name == "" {
			view.Conditions = origins
		} else {
			view.Columns = append(view.Columns, ViewColumn{name, origins})
		}
	}
	return Entry{View: view}
}

func baseWithViews(t *testing.T, more ...Entry) (base Base) {
	t.Helper()
	for i, entry := range append([]Entry{
		viewOf("paid", "amount=orders.price+orders.tax", "buyer=orders.buyer", "=orders.status"),
		viewOf("spend", "total=paid.amount", "=paid.buyer+paid.amount"),
	}, more...) {
		var err error
		entry.ID = fmt.Sprint(i)
		if base, err = base.Add(entry); err != nil {
			t.Fatal(err)
		}
	}
	return base
}

func stepsText(steps []Step) string {
	var lines []string
	for _, s := range steps {
		line := fmt.Sprint(s.Depth, " ", strings.TrimPrefix(s.Place.FullName(), "hq/db/"), " ", s.Role)
		if s.Repeated {
			line += " again"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestAViewWithARepeatedColumnIsRefused(t *testing.T) {
	if err := viewOf("twice", "x=orders.tax", "X=orders.tax").View.Check(); err == nil || !strings.Contains(err.Error(), "two columns named") {
		t.Error(err)
	}
}

func TestADroppedViewFreesItsNameAndItsInputs(t *testing.T) {
	views := baseWithViews(t, viewOf("spend"), viewOf("paid"), viewOf("paid", "x=orders.tax"), viewOf("next", "y=paid.x")).Views()
	if got := stepsText(views.Upstream(dottedPlace("next.y"))); len(views.All()) != 2 || got != "1 paid:x values, 2 orders:tax values" {
		t.Errorf("%d views: %s", len(views.All()), got)
	}
}

func TestLineageCrossesViews(t *testing.T) {
	views := baseWithViews(t).Views()
	for _, c := range [][3]string{
		{"spend.total", "1 paid:amount values, 2 orders:price values, 2 orders:tax values, 1 paid:buyer rows, 2 orders:buyer values, " +
			"1 paid:amount rows again, 1 orders:status rows", ""},
		{"paid", "1 orders table", "1 spend table"},
		{"orders.tax", "", "1 paid:amount values, 2 spend:total values, 2 spend rows"},
		{"orders.status", "", "1 paid rows, 2 spend table"},
	} {
		start := dottedPlace(c[0])
		if got := [3]string{c[0], stepsText(views.Upstream(start)), stepsText(views.Downstream(start))}; got != c {
			t.Errorf("got %q, want %q", got, c)
		}
	}
}

func TestOriginsFollowRenames(t *testing.T) {
	rename := func(from, to string) Entry { return Entry{Rename: &Rename{dottedPlace(from), dottedPlace(to)}} }
	views := baseWithViews(t, rename("orders.tax", "orders.vat"), rename("orders", "sales"), rename("paid", "other")).Views()
	if got := fmt.Sprint(views.Ancestors(dottedPlace("spend.total").ColumnID())); got != "[hq/db/paid:amount hq/db/sales:price hq/db/sales:vat]" {
		t.Error(got)
	}
	if entered := views.All()[0].Entry.View; entered.Uses[0].Table != "orders" || entered.Columns[0].Origins[1].Column != "tax" {
		t.Errorf("the entry changed: %+v", entered)
	}
}
