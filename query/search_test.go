package query

import (
	"fmt"
	"strings"
	"testing"
)

func TestSearchSaysWhatMatched(t *testing.T) {
	engine := New(shop())
	for text, want := range map[string]string{
		"customer":       "customers table [customers]; orders column customer_id[customer]; items comment price[customer]",
		"ann":            "leads.csv value contact[]; customers value email[]",
		"customer email": "customers table [customers], column email[email]",
		"customer zebra": "",
	} {
		found, _, err := engine.Search(t.Context(), SearchRequest{Text: text}, Vocabulary{})
		var tables []string
		for _, table := range found.Tables {
			var matches []string
			for _, match := range table.Matches {
				matches = append(matches, fmt.Sprintf("%s %s%v", match.Kind, match.Column, match.Words))
			}
			tables = append(tables, engine.Catalog().Tables[table.Table].ID.Table+" "+strings.Join(matches, ", "))
		}
		if got := strings.Join(tables, "; "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}
