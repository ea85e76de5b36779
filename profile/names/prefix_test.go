package names

import (
	"strings"
	"testing"
)

func TestWithoutPrefix(t *testing.T) {
	for columns, want := range map[string]string{
		"ss_item_sk ss_store_sk SS_QTY":     "item_sk store_sk QTY",
		"c_id c_name c_city updated_at":     "id name city updated_at",
		"c_id c_name total":                 "c_id c_name total",
		"a_x b_x c_x":                       "a_x b_x c_x",
		"id_order id_item id_shop":          "id_order id_item id_shop",
		"invoice_id invoice_no invoice_day": "invoice_id invoice_no invoice_day",
		"p_ p_a p_b p_c":                    "p_ a b c",
	} {
		if got := strings.Join(WithoutPrefix(strings.Fields(columns)), " "); got != want {
			t.Errorf("%s: got %s, want %s", columns, got, want)
		}
	}
}
