// Package tables judges what a table is to the others: one of a family, or a copy.
package tables

import (
	"sync"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// Index holds the judgements of one snapshot. Each is made when first needed. It is safe for concurrent use.
type Index struct {
	families func() []*Family
	copies   func() *copies
}

// New returns the index of a snapshot's tables.
func New(c *catalog.Catalog, classes *lshshard.Classes) *Index {
	return &Index{
		families: sync.OnceValue(func() []*Family { return families(c.Tables) }),
		copies:   sync.OnceValue(func() *copies { return newCopies(c, classes) }),
	}
}

// Family returns a table's family, or nil. It is shared, and must not be changed.
func (x *Index) Family(table uint32) *Family { return x.families()[table] }
