package catalog

import (
	"math"
	"sync/atomic"
)

// None stands for the number of something that a catalog lacks.
const None = math.MaxUint32

// Change relates two catalogs. A table is kept if both hold the very same signature, so one that changed is gone and
// fresh. What is kept stays in order.
type Change struct {
	Old, New *Catalog
	// Now gives each old table's new number, and Was each new table's old one.
	Now, Was []uint32
}

// Since compares the catalog with an earlier one. Nil stands for an empty one.
func (c *Catalog) Since(old *Catalog) *Change {
	if old == nil {
		old = number(nil)
	}
	change := &Change{old, c, Nones(len(old.Tables)), Nones(len(c.Tables))}
	for was, now := 0, 0; was < len(old.Tables) && now < len(c.Tables); {
		switch {
		case old.Tables[was] == c.Tables[now]:
			change.Now[was], change.Was[now] = uint32(now), uint32(was)
			was, now = was+1, now+1
		case CompareTables(old.Tables[was].ID, c.Tables[now].ID) < 0:
			was++
		default:
			now++
		}
	}
	return change
}

// Nones returns a list of numbers that are all None.
func Nones(count int) []uint32 {
	numbers := make([]uint32, count)
	for i := range numbers {
		numbers[i] = None
	}
	return numbers
}

// ColumnNow returns an old column's new number, or None.
func (c *Change) ColumnNow(column uint32) uint32 {
	was := c.Old.TableOf(column)
	if c.Now[was] == None {
		return None
	}
	return c.New.first[c.Now[was]] + column - c.Old.first[was]
}

// Next is New for a later version of the catalog, which may be nil. Tables that it keeps keep their traits.
func (c *Catalog) Next(tables []*Table) *Catalog {
	next := number(tables)
	for now, was := range next.Since(c).Was {
		if was == None {
			next.traits[now] = new(traits)
		} else {
			next.traits[now] = c.traits[was]
		}
	}
	return next
}

// maxTraits is how many kinds of Trait the program may declare.
const maxTraits = 10

type traits [maxTraits]atomic.Value

var declaredTraits atomic.Int32

// Trait is something that follows from one table's signature alone. It is worked out once for each signature.
type Trait[T any] struct {
	slot int32
	of   func(*Table) *T
}

// NewTrait declares a trait, as a package's variable.
func NewTrait[T any](of func(*Table) *T) Trait[T] {
	slot := declaredTraits.Add(1) - 1
	if slot >= maxTraits {
		panic("catalog: raise maxTraits")
	}
	return Trait[T]{slot, of}
}

// Of returns a table's trait, which must not be changed.
func (t Trait[T]) Of(cat *Catalog, table uint32) *T {
	slot := &cat.traits[table][t.slot]
	value, known := slot.Load().(*T)
	if !known {
		value = t.of(cat.Tables[table])
		slot.Store(value)
	}
	return value
}
