package source

import (
	"cmp"
	"strconv"
	"strings"

	"aurum/profile/catalog"
)

// NameColumns gives the columns of a header distinct names, without the space around them. The first use of a name
// keeps it, later ones become name_2, name_3, and an empty one is column_N by position; no made-up name takes a real one.
func NameColumns(header []string) []Column {
	columns := make([]Column, len(header))
	taken := make(map[string]bool, len(header))
	for i, name := range header {
		if name = strings.TrimSpace(name); !taken[name] {
			columns[i].Name, taken[name] = name, true
		}
	}
	repeats, heading := map[string]int{}, ""
	for i := range columns {
		column, base := &columns[i], strings.TrimSpace(header[i])
		if heading = cmp.Or(base, heading); column.Name != "" {
			continue
		}
		// A name may span the unnamed columns after it, as a merged cell does.
		if heading != "" {
			column.Trace(catalog.Provenance{Fields: []string{heading}})
		}
		if column.Unnamed = base == ""; column.Unnamed {
			base = "column_" + strconv.Itoa(i+1)
		}
		for column.Name = base; taken[column.Name]; {
			repeats[base]++
			column.Name = base + "_" + strconv.Itoa(repeats[base]+1)
		}
		taken[column.Name] = true
	}
	return columns
}
