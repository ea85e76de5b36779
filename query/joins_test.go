package query

import (
	"fmt"
	"strings"
	"testing"
)

func TestATablesJoinsPutParentsFirstAndGuessesLast(t *testing.T) {
	engine := decided(shop(), "link customers:zip_code customers:id", "link items:price customers:email")
	customers, _ := engine.Names().Table("customers")
	const believed = "customers:zip_code>customers:id confirmed, customers:email>items:price confirmed, customers:id>orders:customer_id inferred"
	for guesses, want := range map[bool]string{false: believed, true: believed + ", customers:id>leads.csv:buyer guess"} {
		hops, _, err := engine.Joins(t.Context(), customers, guesses)
		var got []string
		for _, hop := range hops {
			got = append(got, fmt.Sprint(showEdge(hop), " ", hop.Basis))
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}
