package lineage

import (
	"cmp"
	"maps"
	"slices"

	"aurum/profile/catalog"
)

// Equality is two columns that a statement sets equal.
type Equality [2]catalog.ColumnID

// mention is a column in one use of its table, so that a table can be joined to itself.
type mention struct {
	use    int
	column catalog.ColumnID
}

// mentioned gives the uses of tables behind an item's columns numbers of their own. A common table may be used twice.
func (t *tracer) mentioned(columns []*scopeColumn) []*scopeColumn {
	numbers := map[int]int{}
	for _, column := range columns {
		if from := column.copies; from != nil {
			if numbers[from.use] == 0 {
				t.mentions++
				numbers[from.use] = t.mentions
			}
			column.copies = &mention{numbers[from.use], from.column}
		}
	}
	return columns
}

// copied returns the one column of a table that a reference means, or nil.
func (t *tracer) copied(reference []name, s *scope) *mention {
	if reference == nil || !t.foreign {
		return nil
	}
	if found := t.find(reference, s); len(found) == 1 {
		return found[0].copies
	}
	return nil
}

func (t *tracer) equate(a, b *mention) {
	if a == nil || b == nil || a.use == b.use {
		return
	}
	if cmp.Or(catalog.CompareTables(a.column.TableID, b.column.TableID), cmp.Compare(a.use, b.use)) > 0 {
		a, b = b, a
	}
	t.equal = append(t.equal, [2]mention{*a, *b})
}

func compareColumns(a, b catalog.ColumnID) int {
	return cmp.Or(catalog.CompareTables(a.TableID, b.TableID), cmp.Compare(a.Column, b.Column))
}

func compareEqualities(a, b Equality) int { return slices.CompareFunc(a[:], b[:], compareColumns) }

// joinsOf gathers what is equal between each two uses of tables. A join is written one way, whichever way it was made.
func joinsOf(equal [][2]mention) (joins [][]Equality) {
	between := map[[2]int][]Equality{}
	for _, sides := range equal {
		uses := [2]int{sides[0].use, sides[1].use}
		between[uses] = append(between[uses], Equality{sides[0].column, sides[1].column})
	}
	order := func(a, b []Equality) int { return slices.CompareFunc(a, b, compareEqualities) }
	for pairs := range maps.Values(between) {
		turned := make([]Equality, len(pairs))
		for i, pair := range pairs {
			turned[i] = Equality{pair[1], pair[0]}
		}
		slices.SortFunc(pairs, compareEqualities)
		slices.SortFunc(turned, compareEqualities)
		joins = append(joins, slices.Compact(slices.MinFunc([][]Equality{pairs, turned}, order)))
	}
	slices.SortFunc(joins, order)
	return slices.CompactFunc(joins, slices.Equal)
}
