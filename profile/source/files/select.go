package files

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aurum/profile/source"
)

// Select implements source.Selector, for a table whose files have a format that can select.
func (s *Source) Select(ctx context.Context, wanted source.Table, selection source.Selection, emit source.Emit) error {
	t, found := cmp.Or(s.last.Load(), &listed{}).tables[wanted.Name]
	if !found || t.file.format == nil && t.selectable() { // its parts may have changed
		if _, err := s.List(ctx); err != nil {
			return err
		}
		t, found = s.last.Load().tables[wanted.Name]
	}
	if !found || !t.selectable() {
		return source.ErrNoSelect
	}
	return s.inStoreOf(ctx, t, func(store Store) error {
		if t.logged != nil {
			_, err := t.logged.scan(ctx, store, &selection, source.ScanOptions{}, emit)
			return err
		}
		if len(t.parts) > 0 {
			return selectParts(ctx, store, t, selection, emit)
		}
		return readStable(ctx, store, t.file.Name, t.file.format, func(file *File) error {
			return t.file.format.Select(ctx, file, strings.TrimPrefix(t.Name, t.prefix), selection, emit)
		})
	})
}

func (t table) selectable() bool {
	if t.logged != nil || t.members != nil {
		return t.logged != nil
	}
	if len(t.parts) == 0 {
		return t.file.format.Select != nil
	}
	return !slices.ContainsFunc(t.parts, func(p part) bool { return p.format.Select == nil })
}
