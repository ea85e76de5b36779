package site

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source/registry"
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
	place.Storage, place.SQL = s.Store.Storage(id.Source, id.Table), own.SQL
	if own.Path != "" {
		place.Kind, place.Root = joinsql.InFiles, own.Path
		place.File, place.Inside = onDisk(own.Path, id.Table)
		return place
	}
	scheme, _, _ := strings.Cut(strings.ToLower(own.URL), "://")
	address, err := url.Parse(own.URL)
	switch {
	case scheme == "postgres" || scheme == "postgresql":
		private, err := s.Store.Profile(id.Source, id.Table)
		place.Kind, place.Only = joinsql.InPostgres, err == nil && private.Inherited
		place.Partitioned = err == nil && private.Partitions != nil
	case err != nil:
	case scheme == "mysql" || scheme == "mariadb":
		place.Kind, place.Schemaless = joinsql.InMySQL, strings.Trim(address.Path, "/") != ""
	case registry.InBucket(scheme):
		root := scheme + "://" + address.Host
		if address.User != nil {
			root = scheme + "://" + address.User.Username() + "@" + address.Host // Azure's container
		}
		key := address.Path
		if path.Base(key) != id.Table {
			key = path.Join("/", key, id.Table)
		}
		place.Kind, place.Root, place.File = joinsql.InFiles, root+strings.TrimSuffix(address.Path, "/"), root+key
	}
	return place
}

// onDisk finds the file, or the folder of parts, that a table's name stands for.
func onDisk(root, table string) (file, inside string) {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		if table == filepath.Base(root) {
			return root, ""
		}
		return root, table
	}
	file = filepath.Join(root, table)
	if _, err := os.Stat(file); err == nil {
		return file, ""
	}
	if table == filepath.Base(root) {
		return root, ""
	}
	container, inside, _ := strings.Cut(table, "#")
	return filepath.Join(root, container), inside
}
