package profile

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/internal/valueindex"
)

// Overlap is a column, with the number of distinct values that it shares with another.
type Overlap struct {
	ID    catalog.ColumnID
	Count int64
}

// TopK says which overlaps are wanted: the K largest among the eligible columns.
type TopK struct {
	K        int
	Eligible func(catalog.ColumnID) (bool, error)
}

// columnOverlap is a column with its overlap, or with a bound on it.
type columnOverlap struct {
	table    *record
	position int
	count    int64
}

func compareOverlaps(a, b columnOverlap) int {
	if a.count != b.count {
		return cmp.Compare(b.count, a.count)
	}
	return cmp.Or(compareNames(a.table.Name, b.table.Name), a.position-b.position)
}

// OverlapsOf returns the columns of other tables that share the most values with a column: largest first,
// then by source, table and position. The counts are exact.
func (x *Index) OverlapsOf(ctx context.Context, column catalog.ColumnID, top TopK) (best []Overlap, err error) {
	err = x.withSought(ctx, column, func(sought valueindex.Sought) (err error) {
		best, err = x.bestOverlaps(ctx, sought, tableName{column.Source, column.Table}, top)
		return err
	})
	return best, err
}

// OverlapsWith is like OverlapsOf for ascending distinct hashes.
func (x *Index) OverlapsWith(ctx context.Context, sortedHashes []uint64, top TopK) ([]Overlap, error) {
	return x.bestOverlaps(ctx, valueindex.SoughtHashes(sortedHashes), tableName{}, top)
}

// bestOverlaps counts the columns in the order of their bounds, until no bound can beat the K best counts.
func (x *Index) bestOverlaps(ctx context.Context, sought valueindex.Sought, except tableName, top TopK) ([]Overlap, error) {
	if top.K < 1 || sought.Len() == 0 {
		return nil, nil
	}
	var bounded []columnOverlap
	err := x.withInverted(ctx, func(ctx context.Context) (err error) {
		bounded, err = x.upperBounds(ctx, sought, except)
		return err
	})
	if err != nil {
		return nil, err
	}
	var best []columnOverlap
	for _, next := range bounded {
		if len(best) == top.K && compareOverlaps(next, best[len(best)-1]) > 0 {
			break
		}
		eligible, err := top.Eligible(x.overlapID(next))
		if eligible && err == nil {
			next.count, err = x.count(ctx, sought, x.overlapID(next))
		}
		if err != nil && !errors.Is(err, ErrUnknown) {
			return nil, err
		}
		if eligible && err == nil && next.count > 0 {
			place, _ := slices.BinarySearchFunc(best, next, compareOverlaps)
			best = slices.Insert(best, place, next)
			best = best[:min(len(best), top.K)]
		}
	}
	overlaps := make([]Overlap, len(best))
	for i, winner := range best {
		overlaps[i] = Overlap{x.overlapID(winner), winner.count}
	}
	return overlaps, nil
}

func (x *Index) overlapID(r columnOverlap) catalog.ColumnID {
	return catalog.ColumnID{TableID: x.store.tableID(r.table.Name), Column: r.table.Columns[r.position].Name}
}

// upperBounds lists the columns that may overlap, highest bound first.
func (x *Index) upperBounds(ctx context.Context, sought valueindex.Sought, except tableName) ([]columnOverlap, error) {
	bounds, err := x.inverted.Bounds(ctx, sought)
	if err != nil {
		return nil, err
	}
	var bounded []columnOverlap
	seen := map[string]bool{}
	for id := range bounds {
		r, alive := x.owners[id.File]
		if !alive || seen[id.File] || r.Name == except {
			continue
		}
		seen[id.File] = true
		for position, column := range r.Columns {
			if bound := bounds[valueindex.ListID{File: id.File, List: column.Values}]; bound > 0 {
				bounded = append(bounded, columnOverlap{r, position, bound})
			}
		}
	}
	slices.SortFunc(bounded, compareOverlaps)
	return bounded, nil
}
