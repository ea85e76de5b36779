package render

import (
	"fmt"
	"slices"

	"aurum/agent/wire"
)

// kin is what the items that fold into one have in common.
type kin struct{ site, source, family, column string }

// fold keeps the first item of each family, or of each of its columns. That item's table gets a name with the count.
func fold[Item any](items []Item, names Names, parts func(*Item) (table wire.Table, column string, family *wire.Family), rename func(*Item, string)) []Item {
	counts := map[kin]int{}
	var kept []Item
	for _, item := range items {
		if table, column, family := parts(&item); family != nil {
			key := kin{table.Site, table.Source, family.Name, column}
			if counts[key]++; counts[key] > 1 {
				continue
			}
		}
		kept = append(kept, item)
	}
	for i := range kept {
		table, column, family := parts(&kept[i])
		if family == nil {
			continue
		}
		count := counts[kin{table.Site, table.Source, family.Name, column}]
		if count == 1 {
			continue
		}
		note := fmt.Sprintf(" (%sfamily of %s)", label(count < family.Size, Count(count)+" in a "), Count(family.Size))
		shown := names.Table(table) + note
		table.Table += note
		names[table] = shown
		rename(&kept[i], table.Table)
	}
	return kept
}

// FoldResult returns a result with each family once, as its best member, and adds the names for those rows.
func FoldResult(result *wire.Result, names Names) *wire.Result {
	folded := *result
	folded.Columns = fold(result.Columns, names,
		func(c *wire.ScoredColumn) (wire.Table, string, *wire.Family) {
			return c.Owner(), c.Column.Column, c.Family
		},
		func(c *wire.ScoredColumn, name string) { c.Table = name })
	folded.Tables = fold(result.Tables, names,
		func(t *wire.ScoredTable) (wire.Table, string, *wire.Family) { return t.Table, "", t.Family },
		func(t *wire.ScoredTable, name string) { t.Table.Table = name })
	return &folded
}

// FoldTables returns a list with each family once, as its last member, and adds the names for those rows.
func FoldTables(tables []wire.TableSummary, names Names) []wire.TableSummary {
	tables = slices.Clone(tables)
	slices.Reverse(tables)
	tables = fold(tables, names,
		func(t *wire.TableSummary) (wire.Table, string, *wire.Family) { return t.Table, "", t.Family },
		func(t *wire.TableSummary, name string) { t.Table.Table = name })
	slices.Reverse(tables)
	return tables
}
