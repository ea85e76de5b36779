package role

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
)

// table makes a signature. A column is name=format%modulus: its value in row i is i, or i modulo that, in the format.
func table(name string, rows int, columns ...string) *catalog.Table {
	source, name, _ := strings.Cut(name, "/")
	t := &catalog.Table{ID: catalog.TableID{Source: source, Table: name}, Rows: int64(rows)}
	for _, spec := range columns {
		name, format, _ := strings.Cut(spec, "=")
		prefix, modulus, _ := strings.Cut(format, "%")
		distinct, err := strconv.Atoi(modulus)
		if err != nil || distinct > rows {
			distinct = rows
		}
		c := catalog.Column{Name: name, Type: catalog.Text, Values: int64(rows), Distinct: int64(distinct)}
		if prefix == "" {
			c.Type, c.Dense = catalog.Integer, true
		}
		for i := range distinct {
			c.Sample = append(c.Sample, xxh3.HashString(fmt.Sprint(prefix, i)))
			c.Content += c.Sample[i]
		}
		slices.Sort(c.Sample)
		c.Sample = c.Sample[:min(distinct, catalog.SampleSize)]
		t.Columns = append(t.Columns, c)
	}
	return t
}

func TestDerive(t *testing.T) {
	customers := []string{"id=", "name=n", "city=c%20"}
	links := []string{"film_id=%50", "actor_id=%30"}
	for name, test := range map[string]struct {
		tables []*catalog.Table
		want   map[string]string
	}{
		"marked copies, wherever they sort": {
			[]*catalog.Table{table("archive/customers", 100, customers...), table("core/customers", 100, customers...), table("core/customers_bak", 30, customers...)},
			map[string]string{"archive/customers": "copy core/customers", "core/customers_bak": "copy core/customers"},
		},
		"an unmarked copy is the one with fewer rows": {
			[]*catalog.Table{table("a/clients", 90, customers...), table("b/customers", 100, customers...)},
			map[string]string{"a/clients": "copy b/customers"},
		},
		"a copy with a column of its own": {
			[]*catalog.Table{table("crm/customers", 100, customers...), table("staging/crm_customers", 90, append(customers, "loaded=t%1")...)},
			map[string]string{"staging/crm_customers": "copy crm/customers"},
		},
		"a copy of nothing but counters": {
			[]*catalog.Table{table("s/film_actor", 100, links...), table("s/film_actor_old", 90, links...), table("s/film_director", 95, links...)},
			map[string]string{"s/film_actor_old": "copy s/film_actor"},
		},
		"facts about the same things": {
			[]*catalog.Table{table("s/batting", 900, "player=p%300", "team=t%30", "hits=%99"), table("s/batting_post", 800, "player=p%300", "team=t%30", "hits=%20")},
			nil,
		},
		"tenants": {
			[]*catalog.Table{
				table("s/acme/account", 100, "id=A", "name=x"), table("s/acme/invoice", 200, "id=I", "account=A%100"),
				table("s/brio/account", 90, "id=A", "name=y"), table("s/brio/invoice", 180, "id=I", "account=A%90"),
			},
			nil,
		},
		"summaries, and tables that only look like one": {
			[]*catalog.Table{
				table("s/sales", 900, "id=", "city=c%20", "order_id=%300", "currency=u%9"), table("reports/sales_by_city", 20, "city=c", "revenue="),
				table("s/orders", 300, "order_id=", "total=%70"), table("s/rates", 9, "currency=u", "rate="),
			},
			map[string]string{"reports/sales_by_city": "summary s/sales"},
		},
	} {
		got := map[string]string{}
		for _, d := range derive(catalog.New(test.tables)) {
			got[d.Table.Source+"/"+d.Table.Table] = fmt.Sprintf("%s %s/%s", d.Kind, d.Of.Source, d.Of.Table)
		}
		if !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestRolesOutliveTheirCatalog(t *testing.T) {
	copied, lookup := table("s/a_bak", 100, "id=k", "n=%3"), table("s/colours", 9, "id=", "name=n")
	derived := derive(catalog.New([]*catalog.Table{table("s/a", 100, "id=k", "n=%3"), copied}))
	roles := New(catalog.New([]*catalog.Table{copied, lookup}), derived)
	if len(derived) != 1 || roles.Derived(0) || roles.Kind(1) != Lookup {
		t.Errorf("derived %v; without the original they are %s and %s", derived, roles.Kind(0), roles.Kind(1))
	}
}
