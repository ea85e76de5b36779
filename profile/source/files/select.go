package files

import (
	"context"
	"strings"

	"aurum/profile/source"
)

// Select implements source.Selector, for a table that lies in one file of a format that can select.
func (s *Source) Select(ctx context.Context, wanted source.Table, selection source.Selection, emit source.Emit) error {
	if s.last.Load() == nil {
		if _, err := s.List(ctx); err != nil {
			return err
		}
	}
	t, found := s.last.Load().tables[wanted.Name]
	if !found || len(t.parts) > 0 || t.file.format.Select == nil {
		return source.ErrNoSelect
	}
	selectIn := func(store Store) error {
		return readStable(ctx, store, t.file.Name, t.file.format, func(file *File) error {
			return t.file.format.Select(ctx, file, strings.TrimPrefix(t.Name, t.prefix), selection, emit)
		})
	}
	if t.archive == "" {
		return selectIn(s.store)
	}
	return readStable(ctx, s.store, t.archive, &Format{}, func(file *File) error {
		inside, err := openArchive(file)
		if err != nil {
			return err
		}
		return selectIn(inside)
	})
}
