package profile_test

import (
	"testing"

	"aurum/config"
	"aurum/profile/catalog"
)

func TestIntegersBeyond64BitsAreText(t *testing.T) {
	store, src := profiled(t, config.Source{Path: writeFile(t, "t.csv", "wide,long\n90000000000000000001,9223372036854775807\n5,5\n")})
	rows := rowsOf(t, store, src, "t.csv")
	wantRows(t, rows, "wide|long", "90000000000000000001|9223372036854775807", "5|5")
	if wide, long := rows.Columns[0].Type, rows.Columns[1].Type; wide != catalog.Text || long != catalog.Integer {
		t.Errorf("the types are %s and %s", wide, long)
	}
}
