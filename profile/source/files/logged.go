package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"aurum/profile/source"
)

// TableFormat is a kind of table that is a folder, in which a log says which files hold the current rows.
type TableFormat struct {
	// LogFolder lies in the table's. Telling says that its name alone makes a table.
	LogFolder string
	Telling   bool
	// IsLog knows the files in LogFolder that show a table, and give its version.
	IsLog func(base string) bool
	// Owns knows the table's other files, by their names in its folder. Data holds rows, current or not.
	Owns func(name string) (owned, data bool)
	// Scan reads the current rows: some columns of them as a source.Selector does, or all if selection is nil.
	Scan func(ctx context.Context, folder Folder, selection *source.Selection, options source.ScanOptions, emit source.Emit) (source.Schema, error)
}

// Folder is one such table.
type Folder struct {
	// Path is "." for the store's own folder.
	Path string
	// Log holds the base names of the files that IsLog knows, sorted.
	Log   []string
	store Store
}

// Use opens a file by its name in the folder, ready to be read at any offset.
func (f Folder) Use(ctx context.Context, name string, do func(*File) error) error {
	if !fs.ValidPath(name) {
		return errors.New("a file of the table lies outside its folder, as in a shallow clone; read it through Trino")
	}
	if err := use(ctx, f.store, path.Join(f.Path, name), &Format{}, do); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// logged is what a listing found of such a table.
type logged struct {
	format *TableFormat
	folder Folder
	log    []table
	// aliases are the names that its data would have as plain files and parts. Rules on them hold for the table.
	aliases []string
	bytes   int64
	// unlisted says that its log cannot be listed.
	unlisted error
}

func (f *TableFormat) logs(name string) bool {
	folder, base := path.Split(name)
	return (folder == f.LogFolder+"/" || strings.HasSuffix(folder, "/"+f.LogFolder+"/")) && f.IsLog(base)
}

// findLogged returns the tables by folder. Where two formats describe one, the first counts.
func findLogged(formats []TableFormat, contents *Contents) map[string]*logged {
	found := map[string]*logged{}
	for i := range formats {
		format := &formats[i]
		own := func(folder string) *logged {
			if found[folder] == nil {
				found[folder] = &logged{format: format, folder: Folder{Path: folder}}
			}
			return found[folder]
		}
		for _, entry := range contents.Entries {
			if format.logs(entry.Name) {
				if l := own(path.Dir(path.Dir(entry.Name))); l.format == format {
					l.log = append(l.log, table{Table: source.Table{Name: path.Base(entry.Name), Version: entry.Version}})
				}
			}
		}
		for _, problem := range contents.Problems {
			if format.Telling && path.Base(problem.Name) == format.LogFolder {
				own(path.Dir(problem.Name)).unlisted = errIncomplete(problem.Name)
			} else if format.logs(problem.Name) {
				own(path.Dir(path.Dir(problem.Name))).unlisted = errIncomplete(problem.Name)
			}
		}
	}
	return found
}

// takeLogged takes the files of such tables out of a store's contents, and lists the tables.
func takeLogged(formats []TableFormat, contents *Contents, settings Options) (tables []table) {
	found := findLogged(formats, contents)
	if len(found) == 0 {
		return nil
	}
	claim := func(name string, size int64) bool {
		folder := path.Dir(name)
		for found[folder] == nil && folder != "." && folder != "/" {
			folder = path.Dir(folder)
		}
		l, inside := found[folder], strings.TrimPrefix(name, folder+"/")
		if l == nil {
			return false
		}
		owned, data := l.format.Owns(inside)
		if data {
			l.bytes, l.aliases = l.bytes+size, append(l.aliases, name)
		}
		return owned || slices.ContainsFunc(formats, func(f TableFormat) bool { return strings.HasPrefix(inside, f.LogFolder+"/") })
	}
	contents.Entries = slices.DeleteFunc(contents.Entries, func(entry Entry) bool { return claim(entry.Name, entry.Size) })
	contents.Others = slices.DeleteFunc(contents.Others, func(name string) bool { return claim(name, 0) })
	for _, folder := range slices.Sorted(maps.Keys(found)) {
		l := found[folder]
		t := join(folder, l.log)
		if t.Bytes, t.logged = l.bytes, l; folder == "." {
			t.Name = contents.Folder
		}
		for _, entry := range l.log {
			l.folder.Log = append(l.folder.Log, entry.Name)
		}
		switch excluded := l.nameAliases(t.Name, settings); {
		case excluded:
		case l.unlisted != nil:
			contents.Problems = append(contents.Problems, source.Problem{Name: t.Name, Err: l.unlisted})
		default:
			tables = append(tables, t)
		}
		l.log = nil
	}
	return tables
}

// nameAliases turns the names of data files into those of their tables and partitions, and reports whether the settings exclude such a table.
func (l *logged) nameAliases(name string, settings Options) (excluded bool) {
	var aliases []string
	for _, file := range l.aliases {
		table, keys, isPart := placeOfPart(file)
		if !isPart || isExported(file) {
			table = file
		} else if table == "." {
			table = name
		}
		if table != name {
			aliases, excluded = append(aliases, table), excluded || settings.excludes(table)
		}
		if len(keys) > 0 {
			aliases = append(aliases, partitionOf(table, file))
		}
	}
	slices.Sort(aliases)
	l.aliases = slices.Compact(aliases)
	return excluded
}

func (l *logged) scan(ctx context.Context, store Store, selection *source.Selection, options source.ScanOptions, emit source.Emit) (schema source.Schema, err error) {
	defer catchPanic(&err)
	folder := l.folder
	folder.store = store
	schema, err = l.format.Scan(ctx, folder, selection, options, emit)
	schema.Partitions = l.aliases
	return schema, err
}
