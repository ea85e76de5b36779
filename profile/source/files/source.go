package files

import (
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
	formats []Format
	listed  atomic.Pointer[map[string]location]
}

// location says where a listed table is.
type location struct {
	file   string
	format *Format
	prefix string // what the listing puts before the table's name inside the file
}

// New returns a source over the files of a store that have one of the formats. It reads nothing yet.
func New(store Store, formats ...Format) *Source { return &Source{store: store, formats: formats} }

// List implements source.Source.
func (s *Source) List(ctx context.Context) (source.Listing, error) {
	contents, err := s.store.List(ctx, func(name string) bool { return s.formatByName(name) != nil })
	if err != nil {
		return source.Listing{}, err
	}
	listing := source.Listing{Problems: contents.Problems}
	listed := make(map[string]location, len(contents.Entries))
	for _, entry := range contents.Entries {
		tables, where, err := s.tablesOf(ctx, entry, contents.Single)
		if err != nil && contents.Single {
			return source.Listing{}, fmt.Errorf("%s: %w", entry.Name, err)
		}
		if err != nil {
			listing.Problems = append(listing.Problems, source.Problem{Name: entry.Name, Err: err})
		}
		for _, table := range tables {
			if other, taken := listed[table.Name]; taken {
				err := fmt.Errorf("its table %q has the name of one in %q; rename either file", table.Name, other.file)
				listing.Problems = append(listing.Problems, source.Problem{Name: entry.Name, Err: err})
				continue
			}
			listed[table.Name] = where
			listing.Tables = append(listing.Tables, table)
		}
	}
	if err := ctx.Err(); err != nil {
		return source.Listing{}, err
	}
	slices.SortFunc(listing.Tables, func(a, b source.Table) int { return strings.Compare(a.Name, b.Name) })
	s.listed.Store(&listed)
	return listing, nil
}

func (s *Source) tablesOf(ctx context.Context, entry Entry, single bool) ([]source.Table, location, error) {
	where := location{file: entry.Name, format: s.formatByName(entry.Name)}
	if where.format == nil && !single {
		return nil, where, nil
	}
	if where.format == nil {
		var err error
		if where.format, err = s.formatByContent(ctx, entry.Name); err != nil {
			return nil, where, err
		}
	}
	if where.format.Tables == nil {
		return []source.Table{{Name: entry.Name, Version: entry.Version, Bytes: entry.Size}}, where, nil
	}
	if !single {
		where.prefix = entry.Name + "#"
	}
	file, err := s.store.Open(ctx, entry.Name)
	if err != nil {
		return nil, where, err
	}
	defer file.Close()
	tables, err := where.format.Tables(ctx, file)
	if err != nil {
		return nil, where, err
	}
	for i, table := range tables {
		tables[i] = source.Table{Name: where.prefix + table.Name, Version: entry.Version + table.Version, Bytes: table.Bytes}
	}
	return tables, where, nil
}

func (s *Source) formatByName(name string) *Format {
	name = strings.ToLower(name)
	for i, format := range s.formats {
		if slices.ContainsFunc(format.Extensions, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			return &s.formats[i]
		}
	}
	return nil
}

func (s *Source) formatByContent(ctx context.Context, name string) (*Format, error) {
	file, err := s.store.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var known []string
	for i, format := range s.formats {
		if format.Recognise != nil && format.Recognise(file) {
			return &s.formats[i], nil
		}
		known = append(known, format.Extensions...)
	}
	return nil, fmt.Errorf("this kind of file is not supported; the kinds are %s", strings.Join(known, ", "))
}

// Scan implements source.Source.
func (s *Source) Scan(ctx context.Context, table source.Table, options source.ScanOptions, emit source.Emit) (source.Schema, error) {
	where, err := s.locate(ctx, table.Name)
	if err != nil {
		return source.Schema{}, err
	}
	file, err := s.store.Open(ctx, where.file)
	if err != nil {
		return source.Schema{}, err
	}
	defer file.Close()
	schema, err := where.format.Scan(ctx, file, strings.TrimPrefix(table.Name, where.prefix), options, emit)
	// A change outranks the format's own error, which it probably caused.
	if !where.format.Isolated && ctx.Err() == nil {
		if now, statErr := s.store.Stat(ctx, where.file); statErr != nil || now.Version != file.Version {
			err = ErrChanged
		}
	}
	if err != nil {
		return source.Schema{}, err
	}
	for i, key := range schema.ForeignKeys {
		schema.ForeignKeys[i].Parent = where.prefix + key.Parent
	}
	return schema, nil
}

func (s *Source) locate(ctx context.Context, table string) (location, error) {
	if s.listed.Load() == nil {
		if _, err := s.List(ctx); err != nil {
			return location{}, err
		}
	}
	where, found := (*s.listed.Load())[table]
	if !found {
		return location{}, errors.New("the source has no such table")
	}
	return where, nil
}

// Close implements source.Source. No file stays open between calls.
func (*Source) Close() error { return nil }
