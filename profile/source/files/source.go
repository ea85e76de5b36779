package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"aurum/profile/source"
)

// Source is the tables in a store's files.
type Source struct {
	store   Store
	open    keeper
	formats formats
	last    atomic.Pointer[listed]
}

// listed is what the last listing learned.
type listed struct {
	tables map[string]table
	opened map[string]cachedFindings
	views  []source.View
}

// New returns a source over the files of a store that have one of the formats. It reads nothing yet.
func New(store Store, formats ...Format) *Source {
	return &Source{store: store, open: keeper{Store: store}, formats: formats}
}

// List implements source.Source.
func (s *Source) List(ctx context.Context) (source.Listing, error) {
	s.open.drop(everyFile)
	lister := newLister(s.store, s.formats, cmp.Or(s.last.Load(), &listed{}).opened)
	found, err := lister.list(ctx)
	if err != nil {
		return source.Listing{}, err
	}
	listing := source.Listing{Problems: found.problems, Others: found.others}
	tables := make(map[string]table, len(found.tables))
	for _, t := range found.tables {
		if other, taken := tables[t.Name]; taken {
			err := fmt.Errorf("its table %q has the name of one in %q; rename either file", t.Name, other.origin())
			listing.Problems = append(listing.Problems, source.Problem{Name: t.origin(), Err: err})
			continue
		}
		tables[t.Name] = t
		listing.Tables = append(listing.Tables, t.Table)
	}
	slices.SortFunc(listing.Tables, func(a, b source.Table) int { return strings.Compare(a.Name, b.Name) })
	slices.Sort(listing.Others)
	s.last.Store(&listed{tables: tables, opened: lister.now, views: found.views})
	return listing, nil
}

// Views implements source.Definer, from the last listing.
func (s *Source) Views(context.Context) ([]source.View, error) {
	return slices.Clone(cmp.Or(s.last.Load(), &listed{}).views), nil
}

// origin names a file of the store that the table comes from.
func (t table) origin() string {
	if len(t.parts) > 0 {
		return cmp.Or(t.archive, t.parts[0].Name)
	}
	return cmp.Or(t.archive, t.file.Name)
}

// Scan implements source.Source.
func (s *Source) Scan(ctx context.Context, wanted source.Table, options source.ScanOptions, emit source.Emit) (schema source.Schema, err error) {
	if s.last.Load() == nil {
		if _, err := s.List(ctx); err != nil {
			return source.Schema{}, err
		}
	}
	t, found := s.last.Load().tables[wanted.Name]
	if !found {
		return source.Schema{}, errors.New("the source has no such table")
	}
	err = s.inStoreOf(ctx, t, func(store Store) (err error) {
		schema, err = t.scan(ctx, store, options, emit)
		return err
	})
	return schema, err
}

// inStoreOf calls do with the store that holds a table's files: the source's own, or an archive in it.
func (s *Source) inStoreOf(ctx context.Context, t table, do func(Store) error) error {
	if t.archive == "" {
		return do(&s.open)
	}
	return readStable(ctx, &s.open, t.archive, &Format{}, func(file *File) error {
		inside, err := Keep(file, func() (*archive, error) { return openArchive(file) })
		if err != nil {
			return err
		}
		return do(inside)
	})
}

// Close implements source.Source.
func (s *Source) Close() error {
	s.open.drop(everyFile)
	if store, ok := s.store.(interface{ Close() error }); ok {
		return store.Close()
	}
	return nil
}
