// Package drs holds discovery result sets: columns or tables, with the provenance of each.
//
// A set keeps the sets that it was made from, so the last set of a query is its whole provenance graph.
// Walking Origins back to the lookups tells why and how an item was found, without running anything again.
package drs

import (
	"cmp"
	"slices"

	"aurum/lshshard"
	"aurum/query/internal/joins"
)

// Grain says what a set's items are.
type Grain uint8

// The grains.
const (
	Columns Grain = iota
	Tables
)

// Item is a column or a table, by its number in the catalog.
type Item struct {
	ID uint32
	// Certainty is the product of the weights along the item's best chain of origins.
	Certainty float64
}

// Origin is one reason for an item to be in a set: a term that a lookup matched, or an item of an earlier set.
type Origin struct {
	Certainty float64 // of the item, by this origin
	Term      string
	Input     *Set // nil for a lookup
	From      uint32
	// Hops are the edges that were followed, if any.
	Hops []lshshard.Edge
	// Alike lists the input's items in the class of From, itself included, if there are several. Each of them,
	// unless it is the item being explained, has the same edge.
	Alike []uint32
}

// Set is the result of one primitive. It is never changed.
type Set struct {
	Primitive string
	Grain     Grain
	Items     []Item // by ascending ID
	// HasPaths marks the result of a path search, even one that found nothing. Its items are the columns on Paths.
	HasPaths bool
	Paths    []joins.Chain
	// Routes is the result of route, best first, with one for each of Paths.
	Routes []joins.Path
	// Truncated says that this set, or one that it was made from, stopped at a limit.
	Truncated bool

	// Details holds what the primitive says of its items. It may be nil.
	Details map[uint32]Detail
	// Trees is the result of viewSearch, best first. The items are the columns that they give.
	Trees []JoinTree
	// Ranking is the order that was asked for, if any. Sets made of this one's items keep it.
	Ranking Ranking

	origins     func(id uint32) []Origin
	originCount int // how many are stored, not derived
}

// Size counts what the set holds in memory: items and stored origins.
func (s *Set) Size() int { return len(s.Items) + len(s.Details) + s.originCount }

// Find returns the item with this ID.
func (s *Set) Find(id uint32) (Item, bool) {
	if found := within(s.Items, id, id+1, itemID); len(found) > 0 {
		return found[0], true
	}
	return Item{}, false
}

// IDs returns the items' numbers, ascending.
func (s *Set) IDs() []uint32 {
	ids := make([]uint32, len(s.Items))
	for i, item := range s.Items {
		ids[i] = item.ID
	}
	return ids
}

// Origins returns every reason for an item of the set, in a fixed order.
func (s *Set) Origins(id uint32) []Origin { return s.origins(id) }

// BestChain returns the origins that give an item of the set its certainty, from the lookup onwards.
func (s *Set) BestChain(id uint32) []Origin {
	var chain []Origin
	for s != nil {
		best := slices.MaxFunc(s.Origins(id), func(a, b Origin) int { return cmp.Compare(a.Certainty, b.Certainty) })
		chain = append(chain, best)
		s, id = best.Input, best.From
	}
	slices.Reverse(chain)
	return chain
}

// add takes items in ascending order, and keeps the best certainty of one that repeats.
func (s *Set) add(id uint32, certainty float64) {
	if last := len(s.Items) - 1; last >= 0 && s.Items[last].ID == id {
		s.Items[last].Certainty = max(s.Items[last].Certainty, certainty)
		return
	}
	s.Items = append(s.Items, Item{id, certainty})
}

// passOn returns the origins that carry the items from first up to end into a later set.
func (s *Set) passOn(first, end uint32) []Origin {
	var origins []Origin
	for _, item := range within(s.Items, first, end, itemID) {
		origins = append(origins, Origin{Certainty: item.Certainty, Input: s, From: item.ID})
	}
	return origins
}

func itemID(item Item) uint32 { return item.ID }

// within returns the part of a sorted slice whose keys lie from first up to end.
func within[T any](sorted []T, first, end uint32, key func(T) uint32) []T {
	compare := func(entry T, id uint32) int { return cmp.Compare(key(entry), id) }
	low, _ := slices.BinarySearchFunc(sorted, first, compare)
	high, _ := slices.BinarySearchFunc(sorted, end, compare)
	return sorted[low:high]
}
