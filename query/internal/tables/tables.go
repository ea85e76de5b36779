// Package tables compares tables with each other, and says how a copy differs.
package tables

import (
	"sync"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// Index finds the tables of one snapshot that are worth comparing. It is built when first needed, and is safe for concurrent use.
type Index struct{ copies func() *copies }

// New returns the index of a snapshot's tables.
func New(c *catalog.Catalog, classes *lshshard.Classes) *Index {
	return &Index{sync.OnceValue(func() *copies { return newCopies(c, classes) })}
}
