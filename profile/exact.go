package profile

import (
	"context"
	"fmt"

	"aurum/profile/catalog"
	"aurum/profile/internal/valueindex"
)

// Hashes returns up to most of a column's ascending hashes, after its first skip.
func (s *Store) Hashes(ctx context.Context, column catalog.ColumnID, skip int64, most int) (page []uint64, err error) {
	err = s.withValues(column, func(f *valueindex.File, list valueindex.List) (err error) {
		page, err = f.Page(ctx, list, skip, most)
		return err
	})
	return page, err
}

// Shared counts the distinct values that two columns both hold.
func (s *Store) Shared(ctx context.Context, a, b catalog.ColumnID) (count int64, err error) {
	var failure error // kept apart, so that the second table's damage is not blamed on the first
	err = s.withValues(a, func(first *valueindex.File, sought valueindex.List) error {
		failure = s.withValues(b, func(second *valueindex.File, list valueindex.List) (err error) {
			count, err = valueindex.SoughtList(first, sought).Overlap(ctx, second, list)
			return err
		})
		if unusable(failure) {
			return first.Each(ctx, sought, func([]uint64) {})
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return count, failure
}

func (s *Store) withValues(column catalog.ColumnID, use func(*valueindex.File, valueindex.List) error) error {
	return s.withFile(tableName{column.Source, column.Table}, func(r *record, f *valueindex.File) error {
		list, found := r.valuesOf(column.Column)
		if !found {
			return fmt.Errorf("%s: %w", column, ErrUnknown)
		}
		return use(f, list)
	})
}
