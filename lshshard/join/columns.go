package join

import (
	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
)

// Columns is what probing and weighing both derive from a catalog's columns and their forms. It is never changed.
type Columns struct {
	cat *catalog.Catalog
	all facts
	// ids has the hash of each one's full name, and numbers leads back.
	ids     []uint64
	numbers map[uint64]uint32
}

// NewColumns reads a catalog's names.
func NewColumns(cat *catalog.Catalog) *Columns {
	all, tables := newFacts(cat).withForms(cat), make([]uint64, len(cat.Tables))
	for t, table := range cat.Tables {
		tables[t] = xxh3.HashStringSeed(table.ID.Table, xxh3.HashStringSeed(table.ID.Source, xxh3.HashString(table.ID.Site)))
	}
	c := &Columns{cat, all, make([]uint64, len(all)), make(map[uint64]uint32, len(all))}
	for i := range all {
		c.ids[i] = xxh3.HashStringSeed(all[i].form.On(all[i].Name), tables[all[i].table])
		c.numbers[c.ids[i]] = uint32(i)
	}
	return c
}
