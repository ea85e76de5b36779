package share

import (
	"testing"

	"aurum/config"
	"aurum/profile/catalog"
)

func TestExactKeepsTheCautiousDefaults(t *testing.T) {
	table := &catalog.Table{
		ID:      catalog.TableID{Source: "hr", Table: "staff"},
		Columns: []catalog.Column{{Name: "office"}, {Name: "password"}, {Name: "town"}},
	}
	source := config.Source{Name: "hr", Share: config.ShareExact, Columns: []config.ColumnRule{{Match: "staff:town", Share: config.ShareSignatures}}}
	for i, d := range FederatedPolicy(&config.Config{Sources: []config.Source{source}}).Decide(table) {
		if d.Exact != (i == 0) || (d.Level == config.ShareSchema) != (i == 1) {
			t.Errorf("%+v", d)
		}
	}
}
