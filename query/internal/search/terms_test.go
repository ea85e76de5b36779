package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
)

func indexOfColumns(columns ...string) *Index {
	table := &catalog.Table{ID: catalog.TableID{Table: "prices.csv"}}
	for _, name := range columns {
		table.Columns = append(table.Columns, catalog.Column{Name: name})
	}
	return New(catalog.New([]*catalog.Table{table}))
}

func TestFindForgives(t *testing.T) {
	x := indexOfColumns(strings.Fields(`custID customerid client billing_zip_code homeAddress manager age
		account_holder_name prize quantity orderdate costumer_note %`)...)
	glossary := NewGlossary([][]string{{"customer", "Clients", "account holder"}, {"client", "browser"}})
	for term, want := range map[string]string{
		"customers":      "account_holder_name [account holder] 0.42, client [client] 0.50, custID [cust] 0.75, customerid [customerid] 0.75",
		"customer id":    "custID [cust ID] 1.00, customerid [customerid] 1.00",
		"custid":         "custID [cust ID] 1.00",
		"client name":    "account_holder_name [account holder name] 0.50",
		"browser":        "client [client] 0.50",
		"zipcode":        "billing_zip_code [zip code] 0.83",
		"billingzipcode": "billing_zip_code [billing_zip_code] 1.00",
		"date":           "orderdate [orderdate] 0.75",
		"age":            "age [age] 1.00",
		"qty":            "quantity [quantity] 1.00",
		"qauntity":       "quantity [quantity] 0.25",
		"home adress":    "homeAddress [home Address] 0.25",
		"addres":         "homeAddress [Address] 0.19",
		"qantty":         "", // two edits
		"hone":           "", // too short for a typo
		"price":          "", // a table's name, so no typo of prize
		"%":              "% [%] 1.00",
		"":               "",
	} {
		var got []string
		for _, hit := range x.find(drs.Columns, term, glossary) {
			got = append(got, fmt.Sprintf("%s %v %.2f", x.catalog.Column(hit.IDs[0]).Name, hit.matched(), hit.Certainty))
		}
		if slices.Sort(got); strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %q", term, strings.Join(got, ", "), want)
		}
	}
}

// BenchmarkFind searches a million different names, made of 100,000 different words.
func BenchmarkFind(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	words, columns := make([]string, 100_000), make([]string, 1_000_000)
	for i := range words {
		for range 5 + random.IntN(6) {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	for i := range columns {
		columns[i] = words[random.IntN(len(words))] + "_" + words[random.IntN(len(words))]
	}
	columns[0] = "quantity"
	x := indexOfColumns(columns...)
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			x.indexColumnWords()
		}
	})
	x.columnWords()
	for _, term := range []string{"quantity", "qauntity"} {
		b.Run(term, func(b *testing.B) {
			for b.Loop() {
				x.Names(drs.Columns, term, Glossary{}, nil)
			}
		})
	}
}
