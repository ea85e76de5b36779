package shapes

import (
	"bytes"
	"fmt"
	"testing"

	"aurum/config"
	"aurum/profile/catalog"
)

func TestOf(t *testing.T) {
	set, err := New([]config.Shape{{Name: "order_number", Pattern: `ORD-\d+|X`}, {Name: "email", Pattern: `\w+ at \w+`}})
	if err != nil {
		t.Fatal(err)
	}
	const text, number = catalog.Text, catalog.Number
	for _, c := range []struct {
		name         string
		columnType   catalog.Type
		values, want string
	}{
		{"c", text, "a@example.org;b.c@example.com;é@example.net;d+e@example.org;none", "[{email 80}]"},
		{"c", text, "a@example.org;@handle;none", "[]"},
		{"c", text, "ann at example", "[{email 100}]"},
		{"c", text, "https://example.org/a?b;www.example.org", "[{url 100}]"},
		{"c", text, "123e4567-e89b-12d3-a456-426614174000", "[{uuid 100}]"},
		{"c", text, "gb82 west 1234 5698 7654 32;de89370400440532013000", "[{iban 100}]"},
		{"c", text, "de89370400440532013001", "[]"},
		{"c", text, "192.0.2.1;2001:db8::1;198.51.100.0/24", "[{ip_address 100}]"},
		{"app_version", text, "1.2.3.4", "[]"},
		{"c", text, "12:30:45", "[]"},
		{"c", text, "00:00:5e:00:53:01", "[{mac_address 100}]"},
		{"c", text, "+44 20 7946 0000;(212) 555-0100;212-555-0101 x12", "[{phone 100}]"},
		{"c", text, "123-45-6789", "[]"},
		{"tel", number, "2125550100", "[{phone 100}]"},
		{"phone_id", number, "2125550100", "[]"},
		{"c", number, "2125550100", "[]"},
		{"c", text, "de;fr;us;gb;jp;br;in;na", "[{country_code 100}]"},
		{"c", text, "ca;ny;tx;fl;wa;or;co;de;ga;oh", "[]"},
		{"c", text, "no;id", "[]"},
		{"ship_country", text, "deu;usa", "[{country_code 100}]"},
		{"c", text, "usd;eur;gbp;jpy", "[{currency_code 100}]"},
		{"c", text, "all;top", "[]"},
		{"c", text, "52.52, 13.405;point (-122.41 37.77)", "[{coordinates 100}]"},
		{"c", text, "152.52, 113.405", "[]"},
		{"pickup_lat", number, "52.52;-33.9", "[{latitude 100}]"},
		{"lng", number, "152.52;-33.9", "[{longitude 100}]"},
		{"price", number, "52.52;33.9", "[]"},
		{"PostalCode", text, "02134;sw1a 1aa", "[{postcode 100}]"},
		{"c", number, "12345;54321", "[]"},
		{"c", text, "ord-1;ord-22;x", "[{order_number 100}]"},
		{"c", text, "ord-1 and more", "[]"},
	} {
		if got := fmt.Sprint(set.Of(c.name, c.columnType, bytes.Split([]byte(c.values), []byte(";")))); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.name, c.values, got, c.want)
		}
	}
	if set.Fingerprint() == (Set{}).Fingerprint() {
		t.Error("own shapes leave the fingerprint as it was")
	}
}
