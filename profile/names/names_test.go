package names

import (
	"slices"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	for name, want := range map[string]string{
		"custID": "customer id", "CUSTOMER_IDS": "customer id", "userIDs": "user id", "HTTPServer": "http server",
		"address.line2": "address line 2", "Addresses": "address", "categories": "category", "status": "status",
		"statuses": "status", "boxes": "box", "purchases": "purchase", "people": "person", "DOB": "birth date",
		"rate(%)": "rate", "%": "", "": "", "НомерЗаказа": "номер заказа", "客户ID": "客户 id", "ग्राहक_नाम": "ग्राहक नाम",
		"Cafe\u0301Name": "café name", "ProfitsThirdTerm17": "profit third term 17",
	} {
		if got := strings.Join(Tokens(name), " "); got != want {
			t.Errorf("Tokens(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestLikeness(t *testing.T) {
	for _, c := range []struct {
		a, b        string
		least, most float64
	}{
		{"custID", "customer_id", 1, 1},
		{"customerid", "customer_id", 0.9, 0.99},
		{"date_ordered", "ordered_date", 0.9, 0.99},
		{"adress", "address", 0.7, 0.9},
		{"customer_id", "order_id", 0.3, 0.5},
		{"price", "country", 0, 0.1},
		{"%", "#", 0, 0},
	} {
		if got := Likeness(Tokens(c.a), Tokens(c.b)); got < c.least || got > c.most {
			t.Errorf("Likeness(%q, %q) = %v, want %v to %v", c.a, c.b, got, c.least, c.most)
		}
	}
}

func TestTableStem(t *testing.T) {
	for table, want := range map[string]string{
		"orders": "orders", "public.orders": "orders", "2024/orders.CSV": "orders", "v1.2/orders.csv.gz": "orders",
		"book.xlsx#Sheet1": "Sheet1", "a/shop.db#order#items": "order#items", "batch#2/orders.csv": "orders",
		"a.zip#dir/orders.xml": "orders", "a.ZIP#book.xlsm#Pay": "Pay", "orders.pq.zstd": "orders",
		"sales.2024.csv": "sales.2024", "Sales.Customer.csv": "Customer", "dbo.t1": "t1", "": "",
	} {
		if got := TableStem(table); got != want {
			t.Errorf("TableStem(%q) = %q, want %q", table, got, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("custIDs", "\xff客户.csv#")
	f.Fuzz(func(t *testing.T, a, b string) {
		first, second := Tokens(a), Tokens(b)
		if slices.Contains(first, "") {
			t.Errorf("Tokens(%q) has an empty token", a)
		}
		if got := Likeness(first, second); got < 0 || got > 1 || got != Likeness(second, first) {
			t.Errorf("Likeness(%q, %q) = %v is out of range or not symmetric", a, b, got)
		}
		if stem := TableStem(b); !strings.Contains(b, stem) {
			t.Errorf("TableStem(%q) = %q is not a part of the name", b, stem)
		}
	})
}
