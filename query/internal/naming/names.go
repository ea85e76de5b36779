// Package naming owns the names of sources, tables and columns: what a typed name stands for, and which name to show.
package naming

import (
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

// MaxNameLength is the length in bytes of the longest name that is looked for.
const MaxNameLength = 8192

// Index holds the names of one catalog. Each part is built when first needed. It is safe for concurrent use.
type Index struct {
	catalog *catalog.Catalog
	tables  func() []uint64            // ascending: part of the hash of each folded ending of a full name, above its table
	columns func() map[string][]uint32 // by the folded last part of a name
}

// New returns the index of a catalog.
func New(c *catalog.Catalog) *Index {
	x := &Index{catalog: c}
	x.tables, x.columns = sync.OnceValue(x.indexTables), sync.OnceValue(x.indexColumns)
	return x
}

// tableBits is room for a table's number beside a hash.
const tableBits = 24

// foldedEndings lists what a table can be called under one of its names.
func foldedEndings(id catalog.TableID, name string) (keys []string) {
	for _, spelling := range names.Spellings(name) {
		keys = append(keys, endings(fold(id.Site+"/"+id.Source+"/"+spelling), separators)...)
	}
	return keys
}

func hashesOf(keys []string) []uint64 {
	hashes := make([]uint64, len(keys))
	for i, key := range keys {
		hashes[i] = xxh3.HashString(key) << tableBits
	}
	return hashes
}

var ownEndings = catalog.NewTrait(func(table *catalog.Table) *[]uint64 { return new(hashesOf(foldedEndings(table.ID, table.ID.Table))) })

func (x *Index) indexTables() (index []uint64) {
	for number, table := range x.catalog.Tables {
		hashes := *ownEndings.Of(x.catalog, uint32(number))
		if plain := x.Plain(uint32(number)); plain != table.ID.Table {
			hashes = slices.Concat(hashes, hashesOf(foldedEndings(table.ID, plain)))
		}
		for _, hash := range hashes {
			index = append(index, hash|uint64(number))
		}
	}
	slices.Sort(index)
	return slices.Compact(index)
}

// endingIn returns, ascending, the tables whose names have a folded ending, and very seldom another.
func (x *Index) endingIn(key string) (tables []uint32) {
	index, hash := x.tables(), xxh3.HashString(key)<<tableBits
	for at, _ := slices.BinarySearch(index, hash); at < len(index) && index[at]>>tableBits == hash>>tableBits; at++ {
		tables = append(tables, uint32(index[at]-hash))
	}
	return tables
}

// lastParts yields the endings of the tables' names that have no separator.
func (x *Index) lastParts(yield func(string) bool) {
	for number := range x.catalog.Tables {
		for _, spelling := range x.spellings(uint32(number)) {
			if !yield(lastPart(fold(spelling))) {
				return
			}
		}
	}
}

func (x *Index) indexColumns() map[string][]uint32 {
	index := map[string][]uint32{}
	for column := range x.catalog.ColumnCount() {
		key := lastPart(fold(x.catalog.Column(column).Name))
		index[key] = append(index[key], column)
	}
	return index
}

// Table returns the one table that a name stands for. Its error is a *NameError.
func (x *Index) Table(name string) (uint32, error) {
	matches := x.Tables(name)
	if len(matches) == 1 {
		return matches[0], nil
	}
	return 0, newNameError("table", name, matches, x.tableName, func() string { return x.nearestTable(name) })
}

// Column returns the one column that a name stands for. Its error is a *NameError.
func (x *Index) Column(name string) (uint32, error) {
	matches := x.matchColumns(name)
	if len(matches) == 1 {
		return matches[0], nil
	}
	return 0, newNameError("column", name, matches, x.columnName, func() string { return x.nearestColumn(name) })
}

// TableOrColumn returns the table that a name stands for or, if it fits no table, the column.
func (x *Index) TableOrColumn(name string) (id uint32, isTable bool, err error) {
	if len(x.Tables(name)) > 0 {
		id, err = x.Table(name)
		return id, true, err
	}
	if strings.Contains(name, ":") || len(x.matchColumns(name)) > 0 {
		id, err = x.Column(name)
		return id, false, err
	}
	return 0, false, &NameError{What: "table or column", Name: name, Nearest: x.nearestTableOrColumn(name)}
}

func (x *Index) tableName(table uint32) string   { return x.catalog.Tables[table].ID.String() }
func (x *Index) columnName(column uint32) string { return x.catalog.ColumnID(column).String() }

// bestFits collects the candidates that fit best.
type bestFits struct {
	rank int
	ids  []uint32
}

func (b *bestFits) offer(id uint32, rank int) {
	if rank > b.rank {
		b.rank, b.ids = rank, b.ids[:0]
	}
	if rank == b.rank && rank > 0 {
		b.ids = append(b.ids, id)
	}
}

// Tables returns the tables that a name fits best.
func (x *Index) Tables(name string) []uint32 {
	var best bestFits
	for _, table := range x.endingIn(fold(name)) {
		best.offer(table, int(x.fitTable(table, name)))
	}
	return best.ids
}

// matchColumns tries every colon as the one between table and column, since either name may hold colons itself.
func (x *Index) matchColumns(name string) []uint32 {
	if name == "" || len(name) > MaxNameLength {
		return nil
	}
	var best bestFits
	for at := range len(name) {
		if name[at] == ':' {
			x.offerColumnsOf(&best, name[:at], name[at+1:])
		}
	}
	if len(best.ids) == 0 {
		for _, column := range x.columns()[lastPart(fold(name))] {
			if own := x.catalog.Column(column).Name; own == name {
				best.offer(column, int(exactName))
			} else {
				best.offer(column, int(fitEnding(own, name)))
			}
		}
	}
	slices.Sort(best.ids)
	return slices.Compact(best.ids)
}

func (x *Index) offerColumnsOf(best *bestFits, tableName, columnName string) {
	folded := fold(columnName)
	for _, table := range x.endingIn(fold(tableName)) {
		tableFit := x.fitTable(table, tableName)
		if tableFit == noFit {
			continue
		}
		// The table's fit decides first, so that "t:c" means a column of the table that "t" means.
		for column, end := x.catalog.ColumnsOf(table); column < end; column++ {
			if own := x.catalog.Column(column).Name; own == columnName {
				best.offer(column, 2*int(tableFit)+1)
			} else if fold(own) == folded {
				best.offer(column, 2*int(tableFit))
			}
		}
	}
}
