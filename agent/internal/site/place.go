package site

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source/files"
	"aurum/query/joinsql"
)

// Place says how another engine reaches a table of any site. It holds no credentials.
func (s *Site) Place(id catalog.TableID) joinsql.Place {
	settings := s.Settings()
	place := joinsql.Place{Trino: settings.TrinoCatalogOf(id.Site, id.Source)}
	if id.Site != settings.Site {
		return place
	}
	place.Kind = joinsql.Elsewhere
	own, found := settings.Source(id.Source)
	if !found {
		return place
	}
	place.Reading = own.Reading
	if own.Path != "" {
		place.Kind = joinsql.InFiles
		place.File, place.Inside, place.PartEnding = onDisk(own.Path, id.Table)
		return place
	}
	scheme, _, _ := strings.Cut(strings.ToLower(own.URL), "://")
	address, err := url.Parse(own.URL)
	switch {
	case scheme == "postgres" || scheme == "postgresql":
		private, err := s.Store.Profile(id.Source, id.Table)
		place.Kind, place.Only = joinsql.InPostgres, err == nil && private.Inherited
	case err != nil:
	case scheme == "mysql" || scheme == "mariadb":
		place.Kind, place.Schemaless = joinsql.InMySQL, strings.Trim(address.Path, "/") != ""
	case scheme == "s3":
		key := address.Path
		if path.Base(key) != id.Table {
			key = path.Join("/", key, id.Table)
		}
		place.Kind, place.File = joinsql.InFiles, "s3://"+address.Host+key
	}
	return place
}

// onDisk finds the file, or the folder of parts, that a table's name stands for.
func onDisk(root, table string) (file, inside, partEnding string) {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		if table == filepath.Base(root) {
			return root, "", ""
		}
		return root, table, ""
	}
	file = filepath.Join(root, table)
	info, err := os.Stat(file)
	switch {
	case err == nil && info.IsDir():
		return file, "", firstEnding(file)
	case err == nil:
		return file, "", ""
	case table == filepath.Base(root):
		return root, "", firstEnding(root)
	}
	container, inside, _ := strings.Cut(table, "#")
	return filepath.Join(root, container), inside, ""
}

// firstEnding passes over bookkeeping, whose names start with an underscore, and over what it cannot list.
func firstEnding(folder string) (ending string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !files.Hidden(name) && !strings.HasPrefix(name, "_") {
			ending = joinsql.Ending(name)
		}
		if ending != "" {
			return fs.SkipAll
		}
		return nil
	})
	return ending
}
