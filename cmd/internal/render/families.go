package render

import (
	"fmt"
	"slices"

	"aurum/agent/wire"
)

// fold keeps the first item of each family, or of each of a family's columns, unless it is to expand them.
// With each item that it keeps, it gives the words that follow its table's name.
func fold[Item any](items []Item, expand bool, parts func(Item) (wire.Column, *wire.Family)) (kept []Item, remarks []string) {
	type group struct{ site, source, family, column string }
	places, counts := map[group]int{}, map[group]int{}
	for _, item := range items {
		if column, family := parts(item); family != nil && !expand {
			key := group{column.Site, column.Source, family.Name, column.Column}
			if counts[key]++; counts[key] > 1 {
				remarks[places[key]] = fmt.Sprintf(" (%sfamily of %s)", label(counts[key] < family.Size, Count(counts[key])+" in a "), Count(family.Size))
				continue
			}
			places[key] = len(kept)
		}
		kept, remarks = append(kept, item), append(remarks, "")
	}
	return kept, remarks
}

// foldTables is fold with each family as its last member.
func foldTables(tables []wire.TableSummary, expand bool) (kept []wire.TableSummary, remarks []string) {
	tables = slices.Clone(tables)
	slices.Reverse(tables)
	kept, remarks = fold(tables, expand, func(t wire.TableSummary) (wire.Column, *wire.Family) {
		return wire.Column{Site: t.Site, Source: t.Source}, t.Family
	})
	slices.Reverse(kept)
	slices.Reverse(remarks)
	return kept, remarks
}
