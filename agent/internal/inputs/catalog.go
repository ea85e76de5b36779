package inputs

import (
	"context"
	"sync"
	"sync/atomic"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/record"
	"aurum/config/datadir"
	"aurum/lshshard"
	"aurum/lshshard/join"
	"aurum/profile/catalog"
)

// Catalog is a catalog with what probing, building and serving all derive from it.
type Catalog struct {
	*catalog.Catalog
	Classes func() *lshshard.Classes

	id      blob.Digest
	columns atomic.Pointer[join.Columns] // until Forget
}

// Columns returns what joins are weighed by.
func (c *Catalog) Columns() *join.Columns {
	columns := c.columns.Load()
	if columns == nil {
		columns = join.NewColumns(c.Catalog)
		c.columns.Store(columns)
	}
	return columns
}

type loadedTable struct {
	*catalog.Table
	shelved
}

// Catalog returns the sites' catalog. A table's sketches are valid for as long as the table is reachable.
func (l *Loader) Catalog(ctx context.Context, sites []record.Site) (*Catalog, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	id := record.CatalogOf(sites)
	if l.last != nil && id == l.last.id {
		return l.last, nil
	}
	defer l.Blobs.Hold()()
	digests, err := l.pullSignatures(ctx, sites)
	if err != nil {
		return nil, err
	}
	if l.shelf.dir = l.Dir; l.wastesShelf() {
		l.loaded = nil
	}
	found, tables := make([]loadedTable, len(digests)), make([]*catalog.Table, len(digests))
	var lacking []int
	for i, digest := range digests {
		if found[i] = l.loaded[digest]; found[i].Table == nil {
			lacking = append(lacking, i)
		}
	}
	err = datadir.EachFile(ctx, len(lacking), func(i int) error {
		table, err := Get[catalog.Table](l.Blobs, digests[lacking[i]])
		if err == nil {
			table.Compact()
			found[lacking[i]] = loadedTable{table, l.shelf.put(table)}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	l.loaded = make(map[blob.Digest]loadedTable, len(digests))
	for i, digest := range digests {
		l.loaded[digest], tables[i] = found[i], found[i].Table
	}
	var before *catalog.Catalog
	if l.last != nil {
		before = l.last.Catalog
	}
	cat := before.Next(tables)
	l.last = &Catalog{Catalog: cat, Classes: sync.OnceValue(func() *lshshard.Classes { return lshshard.NewClasses(cat) }), id: id}
	return l.last, nil
}

// wastesShelf reports that the files which the loaded tables keep are mostly filled with tables that are gone.
// Loading all again then costs less than the changes that led to it did.
func (l *Loader) wastesShelf() bool {
	const spareSlabs, mostPerUsed = 16, 3
	slabs, used := map[*slab]bool{}, 0
	for _, table := range l.loaded {
		slabs[table.slab], used = true, used+table.bytes
	}
	return (len(slabs)-spareSlabs)*slabBytes > mostPerUsed*used
}
