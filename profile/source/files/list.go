package files

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/profile/source"
)

// table is a listed table, and the way to it.
type table struct {
	source.Table
	archive string // the zip file that holds its files, if any
	file    part   // unless it has parts
	prefix  string // what the listing puts before the table's name inside the file
	parts   []part
	members []table // of a family
	logged  *logged
}

// part is a file that holds a table, or some of its rows.
type part struct {
	Entry
	format *Format
}

// findings is what a store or one file holds.
type findings struct {
	tables    []table
	problems  []source.Problem
	others    []string
	views     []source.View
	transient bool // a problem may be gone at the next try
}

// cachedFindings spares opening a file again while its version and revision stay the same.
type cachedFindings struct {
	findings
	version, revision string
	format            *Format
}

// lister makes one listing of a store.
type lister struct {
	store Store
	Options
	before, now map[string]cachedFindings
}

func newLister(store Store, options Options, before map[string]cachedFindings) *lister {
	return &lister{store: store, Options: options, before: before, now: map[string]cachedFindings{}}
}

func (l *lister) wanted(name string) bool {
	return formats(l.Formats).wanted(name) || slices.ContainsFunc(l.TableFormats, func(f TableFormat) bool { return f.logs(name) })
}

func (l *lister) list(ctx context.Context) (findings, error) {
	contents, err := l.store.List(ctx, l.wanted)
	if err != nil {
		return findings{}, err
	}
	contents.Entries, contents.Others = slices.Clone(contents.Entries), slices.Clone(contents.Others)
	all := findings{tables: takeLogged(l.TableFormats, &contents, l.Options)}
	all.problems, all.others = contents.Problems, contents.Others
	for _, entry := range contents.Entries {
		found, err := l.inspect(ctx, entry, contents.Single)
		switch {
		case ctx.Err() != nil:
			return findings{}, ctx.Err()
		case err != nil && contents.Single:
			return findings{}, fmt.Errorf("%s: %w", entry.Name, err)
		case err != nil:
			found = findings{problems: []source.Problem{{Name: entry.Name, Err: err}}, transient: true}
		}
		all.tables = append(all.tables, found.tables...)
		all.problems = append(all.problems, found.problems...)
		all.others = append(all.others, found.others...)
		all.views = append(all.views, found.views...)
		all.transient = all.transient || found.transient
	}
	if !contents.Single {
		all.joinParts(contents.Folder, l.Options)
	}
	all.others = slices.DeleteFunc(all.others, isMarker)
	return all, ctx.Err()
}

// inspect opens a file only if neither its name nor the last listing tells what it holds.
func (l *lister) inspect(ctx context.Context, entry Entry, single bool) (findings, error) {
	format := formats(l.Formats).byName(entry.Name)
	if format != nil && format.Tables == nil {
		return wholeFile(entry, format), nil
	}
	if known, found := l.before[entry.Name]; found && known.version == entry.Version && entry.Version != "" &&
		known.revision == l.revision(ctx, entry.Name, known.format) {
		l.now[entry.Name] = known
		return known.findings, nil
	}
	var err error
	if format == nil && !isArchive(entry.Name) {
		if format, err = formats(l.Formats).byContent(ctx, l.store, entry.Name, single); err != nil {
			return findings{}, err
		}
	}
	prefix := entry.Name + "#"
	if single {
		prefix = ""
	}
	learned := cachedFindings{version: entry.Version, revision: l.revision(ctx, entry.Name, format), format: format}
	switch {
	case isArchive(entry.Name):
		learned.findings, err = l.inArchive(ctx, entry, prefix)
	case format == nil:
		learned.others = []string{entry.Name}
	case format.Tables == nil:
		learned.findings = wholeFile(entry, format)
	default:
		learned.findings, err = l.inContainer(ctx, part{entry, format}, prefix)
	}
	if err == nil && !learned.transient {
		l.now[entry.Name] = learned
	}
	return learned.findings, err
}

func wholeFile(entry Entry, format *Format) findings {
	listed := source.Table{Name: entry.Name, Version: entry.Version, Bytes: entry.Size}
	return findings{tables: []table{{Table: listed, file: part{entry, format}}}}
}

// revision returns the format's own evidence of change. Only a plain file on disk is changed in place, but any may have a companion.
func (l *lister) revision(ctx context.Context, name string, format *Format) (revision string) {
	if format == nil || format.Revision == nil {
		return ""
	}
	_, onDisk := l.store.(Disk)
	if _, packed := splitCodec(name); !onDisk || packed != nil {
		companion, _ := companionOf(ctx, l.store, name, format)
		return companion.Version
	}
	if err := use(ctx, l.store, name, format, func(file *File) error { revision = format.Revision(file); return nil }); err != nil {
		return err.Error()
	}
	return revision
}

func (l *lister) inContainer(ctx context.Context, container part, prefix string) (found findings, err error) {
	err = use(ctx, l.store, container.Name, container.format, func(file *File) error {
		inside, err := container.format.Tables(ctx, file)
		for _, t := range inside {
			t.Name, t.Version = prefix+t.Name, container.Version+t.Version
			found.tables = append(found.tables, table{Table: t, file: container, prefix: prefix})
		}
		if err == nil && container.format.Views != nil {
			found.views, err = container.format.Views(ctx, file)
			found.placeViews(prefix)
		}
		return err
	})
	return found, err
}

func (f *findings) placeViews(prefix string) {
	for i := range f.views {
		f.views[i].Name, f.views[i].Prefix = prefix+f.views[i].Name, prefix+f.views[i].Prefix
	}
}

// inside returns the options for an archive whose tables' names get a prefix.
func (l *lister) inside(prefix string) Options {
	options := l.Options
	options.prefix = prefix
	return options
}

func (l *lister) inArchive(ctx context.Context, entry Entry, prefix string) (found findings, err error) {
	err = use(ctx, l.store, entry.Name, &Format{}, func(file *File) error {
		inside, err := openArchive(file)
		if err == nil {
			found, err = newLister(inside, l.inside(prefix), nil).list(ctx)
		}
		return err
	})
	if err == nil && prefix == "" && len(found.tables)+len(found.problems)+len(found.others) == 0 {
		err = errors.New("the archive is empty")
	}
	for i := range found.tables {
		t := &found.tables[i]
		t.archive, t.Name, t.prefix = entry.Name, prefix+t.Name, prefix+t.prefix
	}
	found.placeViews(prefix)
	for i := range found.problems {
		found.problems[i].Name = prefix + found.problems[i].Name
	}
	for i := range found.others {
		found.others[i] = prefix + found.others[i]
	}
	return found, err
}
