package profile

import (
	"cmp"
	"context"
	"fmt"

	"aurum/profile/catalog"
	"aurum/profile/internal/valueindex"
)

// Index answers questions on the hashes of a store's values. A column's site is never looked at.
type Index struct {
	store *Store

	busy     semaphore // guards the fields below
	inverted *valueindex.Inverted
	indexed  uint64             // the store's generation that inverted covers
	owners   map[string]*record // by file
}

// Build brings the index from hashes to columns up to date, which the next Search would otherwise wait for.
func (x *Index) Build(ctx context.Context) error {
	ctx, release, err := x.store.take(ctx, x.busy)
	if err != nil {
		return err
	}
	defer release()
	return x.update(ctx)
}

// withInverted calls use while the index from hashes to columns is up to date, and stays so.
func (x *Index) withInverted(ctx context.Context, use func(context.Context) error) error {
	ctx, release, err := x.store.take(ctx, x.busy)
	if err != nil {
		return err
	}
	defer release()
	if err := x.update(ctx); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		// A full disk only makes searching slower.
		x.store.options.Logger.Warn("searching without a complete value index", "cause", err)
	}
	return use(ctx)
}

func (x *Index) update(ctx context.Context) error {
	x.store.lock.RLock()
	generation := x.store.generation
	x.store.lock.RUnlock()
	if x.indexed == generation {
		return nil
	}
	tables, columns := x.store.sortedTables(), 0
	for _, t := range tables {
		columns += len(t.Columns)
	}
	lists := make([]valueindex.ListID, 0, 2*columns)
	x.owners = make(map[string]*record, len(tables))
	for _, t := range tables {
		x.owners[t.file] = t.record
		for _, column := range t.Columns {
			for _, list := range []valueindex.List{column.Values, column.Words} {
				if list.Count > 0 {
					lists = append(lists, valueindex.ListID{File: t.file, List: list})
				}
			}
		}
	}
	if err := x.inverted.Update(ctx, lists); err != nil {
		return fmt.Errorf("build the value index: %w", err)
	}
	x.indexed = generation
	return nil
}

// Intersect calls found, in order, with the index of each of the ascending, distinct hashes that is a whole value of the column.
func (x *Index) Intersect(ctx context.Context, column catalog.ColumnID, sortedHashes []uint64, found func(index int)) error {
	return x.withValues(column, func(f *valueindex.File, list valueindex.List) error {
		return f.Intersect(ctx, list, sortedHashes, found)
	})
}

// Hashes returns up to most of a column's ascending hashes, after its first skip.
func (x *Index) Hashes(ctx context.Context, column catalog.ColumnID, skip int64, most int) (page []uint64, err error) {
	err = x.withValues(column, func(f *valueindex.File, list valueindex.List) (err error) {
		page, err = f.Page(ctx, list, skip, most)
		return err
	})
	return page, err
}

// Shared counts the distinct values that two columns both hold.
func (x *Index) Shared(ctx context.Context, a, b catalog.ColumnID) (count int64, err error) {
	err = x.withSought(ctx, a, func(sought valueindex.Sought) (err error) {
		count, err = x.count(ctx, sought, b)
		return err
	})
	return count, err
}

// count returns how many of the sought hashes a column holds.
func (x *Index) count(ctx context.Context, sought valueindex.Sought, column catalog.ColumnID) (count int64, err error) {
	err = x.withValues(column, func(f *valueindex.File, list valueindex.List) (err error) {
		count, err = sought.Overlap(ctx, f, list)
		return err
	})
	return count, err
}

// withSought offers a column's values to be looked for in other tables, whose damage is not blamed on its own.
func (x *Index) withSought(ctx context.Context, column catalog.ColumnID, use func(valueindex.Sought) error) error {
	var failure error
	err := x.withValues(column, func(f *valueindex.File, list valueindex.List) error {
		if failure = use(valueindex.SoughtList(f, list)); unusable(failure) {
			return f.Each(ctx, list, func([]uint64) {})
		}
		return nil
	})
	return cmp.Or(err, failure)
}

func (x *Index) withValues(column catalog.ColumnID, use func(*valueindex.File, valueindex.List) error) error {
	return x.withColumn(column, func(f *valueindex.File, lists *columnLists) error { return use(f, lists.Values) })
}

func (x *Index) withColumn(column catalog.ColumnID, use func(*valueindex.File, *columnLists) error) error {
	return x.store.withFile(tableName{column.Source, column.Table}, func(r *record, f *valueindex.File) error {
		lists := r.lists(column.Column)
		if lists == nil {
			return fmt.Errorf("%s: %w", column, ErrUnknown)
		}
		return use(f, lists)
	})
}
