package join

import (
	"slices"
	"testing"
)

func (c cells) with(values ...string) cells { return cells{c.name, slices.Concat(c.values, values)} }

func TestHardKeys(t *testing.T) {
	for name, test := range map[string]struct {
		fill func(*lake)
		want []string
	}{
		"a manager": {func(l *lake) {
			l.add("s/crew", counting("id", 63), counting("manager_id", 6).repeated(10).with("", "", ""))
		}, []string{"s/crew:manager_id > s/crew:id"}},
		"a manager who is in another table": {func(l *lake) {
			l.add("s/employees", counting("id", 200))
			l.add("s/shops", counting("id", 63), counting("manager_id", 6).repeated(10).with("", "", ""))
		}, []string{"s/shops:manager_id > s/employees:id"}},
		"columns whose names say nothing": {func(l *lake) {
			l.add("s/t1", counting("column_1", 400), series("column_2", "n%d", 0, 1, 400))
			l.add("s/t2", counting("column_1", 600), series("column_2", "%d", 2, 2, 200).repeated(3), counting("column_3", 5).repeated(120))
		}, []string{"s/t2:column_2 > s/t1:column_1"}},
		"a few codes from a long list, in a role": {func(l *lake) {
			l.add("s/ports", series("locator", "p%02d", 0, 1, 99), series("name", "port %d", 0, 1, 99))
			l.add("s/trips", counting("trip_id", 90), series("start", "p%02d", 0, 7, 3).repeated(30))
		}, []string{"s/trips:start > s/ports:locator"}},
		"a role": {func(l *lake) {
			l.add("s/shippers", counting("shipper_id", 6), series("name", "s%d", 0, 1, 6))
			l.add("s/regions", counting("region_id", 3), series("name", "r%d", 0, 1, 3))
			l.add("s/orders", counting("order_id", 90), counting("ship_via", 3).repeated(30))
		}, []string{"s/orders:ship_via > s/shippers:shipper_id"}},
		"a few orphans": {func(l *lake) {
			l.add("s/users", counting("id", 100))
			l.add("s/posts", counting("user_id", 80).repeated(2).with("0", "-1", "999", "1000"))
			l.add("s/parts", series("a", "k%d", 0, 1, 100))
			l.add("s/sales", series("b", "k%d", 0, 1, 80).repeated(2).with("gone", "lost", "none"))
		}, []string{"s/posts:user_id > s/users:id", "s/sales:b > s/parts:a"}},
		"a key with a few duplicates": {func(l *lake) {
			l.add("s/users", counting("id", 100).with("7", "8", "9"))
			l.add("s/posts", counting("user_id", 80).repeated(2))
		}, []string{"s/posts:user_id > s/users:id"}},
		"one to one, by name and by size": {func(l *lake) {
			l.add("s/badges", counting("user_id", 100))
			l.add("s/users", counting("id", 100))
			l.add("t/a", series("x", "k%d", 0, 1, 90))
			l.add("t/b", series("y", "k%d", 0, 1, 100))
		}, []string{"s/badges:user_id > s/users:id", "t/a:x > t/b:y"}},
		"unrelated databases, and one true key between them": {func(l *lake) {
			l.add("crm/customers", counting("id", 200), series("name", "c%d", 0, 1, 200))
			l.add("shop/orders", counting("id", 200), counting("customer_id", 100).repeated(2))
			l.add("zoo/animals", counting("id", 200), counting("keeper_id", 100).repeated(2))
		}, []string{"shop/orders:customer_id > crm/customers:id"}},
		"a copy of a key table": {func(l *lake) {
			for _, table := range []string{"s/backup_customers", "s/customers"} {
				l.add(table, counting("customer_id", 100), series("name", "c%d", 0, 1, 100))
			}
			l.add("s/orders", counting("order_id", 160), counting("customer_id", 80).repeated(2))
		}, []string{"s/backup_customers:customer_id > s/customers:customer_id", "s/orders:customer_id > s/customers:customer_id"}},
		"scores, ranks and row numbers": {func(l *lake) {
			l.add("s/babies", counting("column_1", 100), series("name", "n%d", 0, 1, 100))
			l.add("s/films", series("film", "f%d", 0, 1, 200), counting("critics", 100).repeated(2), counting("poll_id", 100).repeated(2))
			l.add("s/songs", series("song", "s%d", 0, 1, 60), counting("rank", 60))
			l.add("s/towns", series("town", "t%d", 0, 1, 50), counting("rank", 50))
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake()
			test.fill(l)
			cat, probes := l.probe(t, 1)
			if got := believed(cat, edgesOf(t, cat, probes)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
