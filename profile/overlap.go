package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
// then by source, table and position. The counts are exact. The column's site is not looked at.
func (s *Store) OverlapsOf(ctx context.Context, column catalog.ColumnID, top TopK) (best []Overlap, err error) {
	own := tableName{column.Source, column.Table}
	var failure error // kept apart, so that another table's damage is not blamed on this one
	err = s.withFile(own, func(r *record, f *valueindex.File) error {
		list, found := r.valuesOf(column.Column)
		if !found {
			return fmt.Errorf("%s: %w", column, ErrUnknown)
		}
		best, failure = s.bestOverlaps(ctx, valueindex.SoughtList(f, list), own, top)
		if unusable(failure) {
			return f.Each(ctx, list, func([]uint64) {})
		}
		return nil
	})
	return best, cmp.Or(err, failure)
}

// OverlapsWith is like OverlapsOf for ascending distinct hashes.
func (s *Store) OverlapsWith(ctx context.Context, sortedHashes []uint64, top TopK) ([]Overlap, error) {
	return s.bestOverlaps(ctx, valueindex.SoughtHashes(sortedHashes), tableName{}, top)
}

func (r *record) valuesOf(column string) (valueindex.List, bool) {
	i := slices.IndexFunc(r.Columns, func(c columnLists) bool { return c.Name == column })
	if i < 0 {
		return valueindex.List{}, false
	}
	return r.Columns[i].Values, true
}

// bestOverlaps counts the columns in the order of their bounds, until no bound can beat the K best counts.
func (s *Store) bestOverlaps(ctx context.Context, sought valueindex.Sought, except tableName, top TopK) ([]Overlap, error) {
	if top.K < 1 || sought.Len() == 0 {
		return nil, nil
	}
	bounded, err := s.upperBounds(ctx, sought, except)
	if err != nil {
		return nil, err
	}
	var best []columnOverlap
	for _, next := range bounded {
		if len(best) == top.K && compareOverlaps(next, best[len(best)-1]) > 0 {
			break
		}
		if next.count, err = s.countOverlap(ctx, sought, s.overlapID(next), top); err != nil && !errors.Is(err, ErrUnknown) {
			return nil, err
		}
		if next.count > 0 {
			place, _ := slices.BinarySearchFunc(best, next, compareOverlaps)
			best = slices.Insert(best, place, next)
			best = best[:min(len(best), top.K)]
		}
	}
	overlaps := make([]Overlap, len(best))
	for i, winner := range best {
		overlaps[i] = Overlap{s.overlapID(winner), winner.count}
	}
	return overlaps, nil
}

func (s *Store) overlapID(r columnOverlap) catalog.ColumnID {
	return catalog.ColumnID{TableID: s.tableID(r.table.Name), Column: r.table.Columns[r.position].Name}
}

// countOverlap gives zero for a column that is not eligible, or has gone.
func (s *Store) countOverlap(ctx context.Context, sought valueindex.Sought, id catalog.ColumnID, top TopK) (count int64, err error) {
	if eligible, err := top.Eligible(id); err != nil || !eligible {
		return 0, err
	}
	err = s.withFile(tableName{id.Source, id.Table}, func(r *record, f *valueindex.File) (err error) {
		list, _ := r.valuesOf(id.Column)
		count, err = sought.Overlap(ctx, f, list)
		return err
	})
	return count, err
}

// upperBounds lists the columns that may overlap, highest bound first.
func (s *Store) upperBounds(ctx context.Context, sought valueindex.Sought, except tableName) ([]columnOverlap, error) {
	ctx, release, err := s.take(ctx, s.indexing)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := s.updateIndex(ctx); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		s.options.Logger.Warn("counting overlaps without a complete value index", "cause", err)
	}
	bounds, err := s.inverted.Bounds(ctx, sought)
	if err != nil {
		return nil, err
	}
	var bounded []columnOverlap
	seen := map[string]bool{}
	for id := range bounds {
		r, alive := s.owners[id.File]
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
