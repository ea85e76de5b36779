package naming

import (
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/names"
)

// Short returns the shortest name of a table that fits no other in any letter case, so that it can be pasted into a query.
// It reports false for a table that is not in the catalog.
func (x *Index) Short(id catalog.TableID) (short string, found bool) {
	table, found := x.catalog.FindTable(id)
	if !found {
		return "", false
	}
	short = id.String()
	for _, ending := range slices.Concat(endings(filetype.Stem(short), "/#"), endings(short, "/#")) {
		if owner, fits := x.owners()[fold(ending)]; fits && owner == int(table) && len(ending) < len(short) {
			short = ending
		}
	}
	return short, true
}

// indexOwners gives the table that each folded name fits, or -1 if it fits several.
func (x *Index) indexOwners() map[string]int {
	owners := map[string]int{}
	for number, table := range x.catalog.Tables {
		for _, spelling := range names.Spellings(table.ID.Table) {
			for _, ending := range endings(fold(table.ID.Site+"/"+table.ID.Source+"/"+spelling), separators) {
				if owner, taken := owners[ending]; !taken {
					owners[ending] = number
				} else if owner != number {
					owners[ending] = -1
				}
			}
		}
	}
	return owners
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
