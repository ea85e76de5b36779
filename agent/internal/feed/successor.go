package feed

import (
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/history"
	"aurum/profile/names"
	"aurum/query/knowledge"
)

// minSharedColumns is the share of their column names that a table and its successor have in common.
const minSharedColumns = 0.5

// Successor finds what most likely took the place of a table or a column that has gone. The journal knows a rename by
// the values; this is for one that changed those too, and so only offers it.
func (f *Feed) Successor(cat *catalog.Catalog, gone knowledge.Place) (knowledge.Place, bool) {
	kind := catalog.ColumnDropped
	if gone.Column == "" {
		kind = catalog.TableDropped
	}
	for _, item := range f.Items {
		at := slices.IndexFunc(item.Events, func(e catalog.Event) bool { return e.Kind == kind && e.Column == gone.Column })
		if item.Table == gone.TableID() && at >= 0 {
			return f.bestArrival(cat, item, item.Events[at])
		}
	}
	return knowledge.Place{}, false
}

// bestArrival finds none if two fit equally well.
func (f *Feed) bestArrival(cat *catalog.Catalog, left catalog.TableChange, dropped catalog.Event) (best knowledge.Place, found bool) {
	bestFit := 0.0
	for _, item := range f.Items {
		number, present := cat.FindTable(item.Table)
		if !present || item.Table.Site != left.Table.Site || max(item.Time-left.Time, left.Time-item.Time) > history.RenameWindow.Milliseconds() {
			continue
		}
		var columns []string
		for _, column := range cat.Tables[number].Columns {
			columns = append(columns, column.Name)
		}
		for _, came := range item.Events {
			fit := 0.0
			switch {
			case dropped.Column == "" && came.Kind == catalog.FirstSeen && overlap(left.Columns, columns) >= minSharedColumns:
				fit = overlap(left.Columns, columns) + sharedWords(names.TableStem(left.Table.Table), names.TableStem(item.Table.Table))
			case dropped.Column != "" && came.Kind == catalog.ColumnAdded && item.Table == left.Table && slices.Contains(columns, came.Column):
				if fit = sharedWords(dropped.Column, came.Column); came.Time == dropped.Time && came.To == dropped.From {
					fit += 0.1 // of one type, in one reading
				}
			}
			if fit > 0 && fit >= bestFit {
				best, found, bestFit = knowledge.ColumnPlace(catalog.ColumnID{TableID: item.Table, Column: came.Column}), fit > bestFit, fit
			}
		}
	}
	return best, found
}

func sharedWords(a, b string) float64 {
	return overlap(slices.Collect(names.Words(a)), slices.Collect(names.Words(b)))
}

// overlap is the share of all names that both lists have, in any letter case.
func overlap(a, b []string) float64 {
	in := map[string]int{}
	for side, list := range [...][]string{a, b} {
		for _, name := range list {
			in[strings.ToLower(name)] |= 1 << side
		}
	}
	both := 0
	for _, sides := range in {
		if sides == 0b11 {
			both++
		}
	}
	return float64(both) / float64(max(len(in), 1))
}
