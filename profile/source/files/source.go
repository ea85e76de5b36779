package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"aurum/config"
	"aurum/profile/source"
)

// Source is the tables in a store's files.
type Source struct {
	store   Store
	open    keeper
	options Options
	spool   spool
	last    atomic.Pointer[listed]
}

// listed is what the last listing learned.
type listed struct {
	tables map[string]table
	opened map[string]cachedFindings
	views  []source.View
}

// Options says what a source reads in its store.
type Options struct {
	Formats      []Format
	TableFormats []TableFormat
	// Settings gives the declared tables, and the names that are left out.
	Settings config.Source
	// Spool is a folder in which the rows of declared tables may be kept. Without it, all their files are read each time.
	Spool string

	prefix string // of the names in an archive
}

func (o Options) includes(name string) bool { return o.Settings.Includes(o.prefix + name) }

func (o Options) excludes(name string) bool { return o.Settings.Excludes(o.prefix + name) }

// New returns a source over the files of a store. It reads nothing yet.
func New(store Store, options Options) *Source {
	return &Source{store: store, open: keeper{Store: store}, options: options, spool: spool{dir: options.Spool}}
}

// List implements source.Source.
func (s *Source) List(ctx context.Context) (source.Listing, error) {
	s.open.drop(everyFile)
	lister := newLister(s.store, s.options, cmp.Or(s.last.Load(), &listed{}).opened)
	found, err := lister.list(ctx)
	if err != nil {
		return source.Listing{}, err
	}
	found.joinFamilies(s.options.Settings)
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
	return cmp.Or(t.archive, t.file.Name, t.Name)
}

// Scan implements source.Source.
func (s *Source) Scan(ctx context.Context, wanted source.Table, options source.ScanOptions, emit source.Emit) (schema source.Schema, err error) {
	if s.last.Load() == nil {
		if _, err := s.List(ctx); err != nil {
			return source.Schema{}, err
		}
	}
	t, found := s.last.Load().tables[cmp.Or(wanted.Within, wanted.Name)]
	switch {
	case !found || wanted.Within != "" && t.file.format == nil:
		return source.Schema{}, errors.New("the source has no such table")
	case t.members != nil:
		return s.scanFamily(ctx, t, options, emit)
	case wanted.Within != "":
		return s.scan(ctx, t, ScanOptions{ScanOptions: options, Further: strings.TrimPrefix(wanted.Name, wanted.Within+"#")}, emit)
	}
	return s.scan(ctx, t, ScanOptions{ScanOptions: options}, emit)
}

func (s *Source) scan(ctx context.Context, t table, options ScanOptions, emit source.Emit) (schema source.Schema, err error) {
	err = s.inStoreOf(ctx, t, func(store Store) (err error) {
		schema, err = t.scan(ctx, store, options, emit)
		return err
	})
	if t.archive != "" && t.file.format == nil {
		schema.Layout.Peculiar = "its files lie in an archive"
	}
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
	s.spool.forget(func(spoolKey, *spooled) bool { return true })
	if store, ok := s.store.(interface{ Close() error }); ok {
		return store.Close()
	}
	return nil
}
