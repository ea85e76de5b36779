package score

import (
	"maps"
	"math/bits"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// Rarity says how many classes of text hold each word, so that copies of a column do not make its words common.
// The counts are coarse: a change seldom moves one, and so seldom touches the other holders. It is never changed.
type Rarity struct {
	classes uint32
	holders map[uint32]uint32 // of the words that several hold
}

// coarse rounds down to 1, 2, 3, 4, 6, 8, 12, 16…
func coarse(count uint32) uint32 {
	const keptBits = 2
	dropped := max(bits.Len32(count)-keptBits, 0)
	return count >> dropped << dropped
}

// coarseHolders is coarse for a word's holders. Above a few, its steps double, and start from a point of the word's
// own: words that are about as common, such as all small numbers, would otherwise all stand at one step's edge.
func coarseHolders(word, count uint32) uint32 {
	const few, unit = 16, 256
	if count < few {
		return coarse(count)
	}
	start := uint64(unit + word%unit)
	step := bits.Len64(uint64(count)*unit/start) - 1
	return uint32(start << step * 3 / (2 * unit))
}

// NewRarity counts the words of the specimens of all classes of text.
func NewRarity(specimens []*catalog.Column) *Rarity {
	count := 0
	for _, column := range specimens {
		count += len(column.Terms)
	}
	// Most words have one holder, and need no entry.
	seen, again := lshshard.NewFilter(count/16), map[uint32]uint32{}
	for _, column := range specimens {
		for _, term := range column.Terms {
			if seen.Passes(uint64(term.Hash)) {
				again[term.Hash] = 0
			}
			seen.Add(uint64(term.Hash))
		}
	}
	r := &Rarity{coarse(uint32(len(specimens))), map[uint32]uint32{}}
	r.recount(again, specimens, func(uint32, uint32) {})
	return r
}

// After is NewRarity for a later catalog, given the specimens that came or went. It also lists the classes whose words
// now weigh otherwise.
func (r *Rarity) After(changed, specimens []*catalog.Column) (next *Rarity, reweighed []uint32) {
	words := map[uint32]uint32{}
	for _, column := range changed {
		for _, term := range column.Terms {
			words[term.Hash] = 0
		}
	}
	next = &Rarity{coarse(uint32(len(specimens))), maps.Clone(r.holders)}
	var holdings [][2]uint32
	next.recount(words, specimens, func(class, word uint32) { holdings = append(holdings, [2]uint32{class, word}) })
	if next.classes != r.classes {
		for class := range specimens {
			reweighed = append(reweighed, uint32(class))
		}
		return next, reweighed
	}
	maps.DeleteFunc(words, func(word, _ uint32) bool { return next.holders[word] == r.holders[word] })
	for _, holding := range holdings {
		if _, moved := words[holding[1]]; moved {
			reweighed = append(reweighed, holding[0])
		}
	}
	return next, slices.Compact(reweighed)
}

// recount counts the holders of some words, whose counts start at zero.
func (r *Rarity) recount(words map[uint32]uint32, specimens []*catalog.Column, held func(class, word uint32)) {
	if len(words) == 0 {
		return
	}
	filter := lshshard.NewFilter(len(words))
	for word := range words {
		filter.Add(uint64(word))
	}
	for class, column := range specimens {
		for _, term := range column.Terms {
			if !filter.Passes(uint64(term.Hash)) {
				continue
			}
			if count, wanted := words[term.Hash]; wanted {
				words[term.Hash] = count + 1
				held(uint32(class), term.Hash)
			}
		}
	}
	for word, count := range words {
		if count > 1 {
			r.holders[word] = coarseHolders(word, count)
		} else {
			delete(r.holders, word)
		}
	}
}
