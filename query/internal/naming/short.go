package naming

import (
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/filetype"
)

// Short returns the shortest name of a table that fits no other in any letter case, so that it can be pasted into a query.
// It reports false for a table that is not in the catalog.
func (x *Index) Short(id catalog.TableID) (short string, found bool) {
	table, found := x.catalog.FindTable(id)
	if !found {
		return "", false
	}
	short, id.Table = id.String(), x.Plain(table)
	for _, ending := range slices.Concat(endings(filetype.Stem(id.String()), "/#"), endings(id.String(), "/#")) {
		if len(ending) < len(short) && !isOrdinal(ending) && slices.Equal(x.endingIn(fold(ending)), []uint32{table}) {
			short = ending
		}
	}
	return short, true
}

// isOrdinal knows the number of a file's further table, which says nothing by itself.
func isOrdinal(name string) bool {
	return len(name) <= len("100") && strings.Trim(name, "0123456789") == ""
}

// endings returns the name, and what follows each separator in it.
func endings(name, separators string) []string {
	all := []string{name}
	for i := range len(name) - 1 {
		if strings.IndexByte(separators, name[i]) >= 0 {
			all = append(all, name[i+1:])
		}
	}
	return all
}
